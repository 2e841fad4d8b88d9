import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("ontology", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("digest", models.BigIntegerField()),
                ("is_table", models.BooleanField(default=False)),
                ("goes_first", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "project_id",
                        "name",
                        "key",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("project_id", models.BigIntegerField()),
                ("name", models.TextField()),
                ("key", models.TextField()),
                ("total", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=300, unique=True)),
                (
                    "queue",
                    models.CharField(
                        choices=[
                            ("short", "Imports and distant labelling"),
                            ("models", "Training and prediction"),
                        ],
                        max_length=10,
                    ),
                ),
                ("device", models.CharField(max_length=200)),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Entity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.CharField(max_length=32, unique=True)),
                ("name", models.TextField()),
                ("spelling", models.TextField()),
                ("key", models.TextField()),
                ("prefix", models.CharField(max_length=2)),
                ("degree", models.PositiveIntegerField(default=0)),
                ("listed", models.BooleanField(default=False)),
                (
                    "merged_into",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="annotator.entity",
                    ),
                ),
                (
                    "root",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="aliases",
                        to="annotator.entity",
                    ),
                ),
                (
                    "type",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ontology.entitytype",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("undone", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ImportedFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                (
                    "format",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("text", "Plain text"),
                            ("markdown", "Markdown"),
                            ("docx", "Word"),
                            ("pdf", "PDF"),
                            ("table", "A table of texts"),
                            ("jsonl", "JSON records"),
                            ("doccano", "doccano"),
                            ("opennre", "OpenNRE"),
                            ("label-studio", "Label Studio"),
                            ("duie", "DuIE"),
                            ("brat", "brat"),
                            ("facts", "A table of facts"),
                            ("aliases", "A table of names and aliases"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("unfinished", "Unfinished"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="unfinished",
                        max_length=10,
                    ),
                ),
                ("tally", models.JSONField(default=dict)),
                ("failure", models.JSONField(default=dict)),
                ("after_id", models.BigIntegerField(default=0)),
                (
                    "document",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="imports",
                        to="annotator.document",
                    ),
                ),
                (
                    "part_of",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="files",
                        to="annotator.import",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("import", "Import"),
                            ("remove", "Remove a document"),
                            ("purge", "Remove a deleted project"),
                            ("reseat", "Apply the new number of annotators"),
                            ("distant", "Distant labelling"),
                            ("download", "Prepare the download for OpenNRE"),
                            ("train_bag", "Train the bag model"),
                            ("train_joint", "Train the joint extractor"),
                            ("predict", "Find more proposals"),
                            ("second_look", "Look for doubtful labels"),
                            ("refile", "Move facts after an edit of entities"),
                            ("duplicates", "Look for duplicates"),
                            ("survey", "Count what an ontology edit affects"),
                            ("migrate", "Carry work over to the edited ontology"),
                            ("try", "Try a sentence"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "queue",
                    models.CharField(
                        choices=[
                            ("short", "Imports and distant labelling"),
                            ("models", "Training and prediction"),
                        ],
                        max_length=10,
                    ),
                ),
                ("options", models.JSONField(default=dict)),
                ("upload", models.FileField(blank=True, upload_to="uploads")),
                ("language", models.CharField(max_length=10)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("cancel_requested", models.BooleanField(default=False)),
                ("worker", models.CharField(blank=True, max_length=300)),
                (
                    "stage",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("waiting", "Waiting for the GPU"),
                            ("copying", "Copying"),
                            ("reading", "Reading the file"),
                            ("storing", "Storing passages"),
                            ("removing", "Removing"),
                            ("counting", "Counting"),
                            ("rewriting", "Rewriting"),
                            ("comparing", "Comparing names"),
                            ("encoder", "Fetching and running the encoder"),
                            ("distant", "Distant labelling"),
                            ("vectors", "Learning word vectors"),
                            ("training", "Learning"),
                            ("scoring", "Scoring"),
                            ("predicting", "Predicting"),
                        ],
                        max_length=20,
                    ),
                ),
                ("progress", models.FloatField(default=0)),
                ("losses", models.JSONField(default=list)),
                ("found", models.JSONField(default=list)),
                ("outcome", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("touched_at", models.DateTimeField()),
                ("started_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "started_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="import",
            name="job",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="imports",
                to="annotator.job",
            ),
        ),
        migrations.CreateModel(
            name="Chunk",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("task", models.CharField(max_length=30)),
                ("question", models.BinaryField()),
                ("answer", models.BinaryField(null=True)),
                ("worker", models.CharField(blank=True, max_length=300)),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chunks",
                        to="annotator.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LeftOut",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.TextField()),
                ("line", models.PositiveIntegerField()),
                (
                    "item",
                    models.CharField(
                        choices=[
                            ("text", "Text"),
                            ("mention", "Mention"),
                            ("triple", "Triple"),
                            ("row", "Row"),
                            ("other", "Other"),
                            ("note", "Note"),
                        ],
                        max_length=10,
                    ),
                ),
                ("about", models.TextField()),
                ("reasons", models.JSONField()),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="left_out",
                        to="annotator.importedfile",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(unique=True, verbose_name="Short name")),
                ("name", models.CharField(max_length=200, verbose_name="Name")),
                (
                    "language",
                    models.CharField(
                        choices=[("zh", "Chinese"), ("en", "English")],
                        default="zh",
                        max_length=2,
                        verbose_name="Language of the text",
                    ),
                ),
                (
                    "annotators",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(9),
                        ],
                        verbose_name="Annotators per passage",
                    ),
                ),
                (
                    "suggestions",
                    models.BooleanField(
                        default=True, verbose_name="Suggest entities and triples to annotators"
                    ),
                ),
                (
                    "informative_labelling",
                    models.BooleanField(
                        default=True,
                        verbose_name="Label first what the model would learn most from",
                    ),
                ),
                ("retrain_after", models.PositiveIntegerField(blank=True, null=True)),
                ("is_sample", models.BooleanField(default=False)),
                ("deleted", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "ontology",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ontology.ontology",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Passage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("digest", models.BigIntegerField()),
                ("source_digest", models.BigIntegerField()),
                ("offset", models.PositiveIntegerField()),
                ("record_id", models.TextField(blank=True)),
                ("line", models.PositiveIntegerField()),
                ("page", models.PositiveIntegerField(default=0)),
                ("heading", models.TextField(blank=True)),
                (
                    "split",
                    models.CharField(
                        choices=[
                            ("train", "Training"),
                            ("validation", "Validation"),
                            ("test", "Test"),
                        ],
                        default="train",
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("in_review", "In Review"),
                            ("disputed", "Disputed"),
                            ("settled", "Settled"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("revision", models.PositiveIntegerField(default=0)),
                ("free_seats", models.PositiveSmallIntegerField()),
                ("last_seated", models.BigIntegerField(default=0)),
                ("deferred", models.BooleanField(default=True)),
                ("rank", models.BigIntegerField()),
                ("held_until", models.DateTimeField(null=True)),
                ("answer", models.JSONField(null=True)),
                ("complete", models.BooleanField(default=False)),
                ("edition", models.IntegerField(db_default=0, default=0)),
                (
                    "answer_origin",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("agreement", "Agreement"),
                            ("adjudication", "Adjudication"),
                            ("import", "Import"),
                            ("review", "Review"),
                        ],
                        max_length=12,
                    ),
                ),
                ("waiting", models.PositiveIntegerField(default=0)),
                ("joint_read", models.PositiveIntegerField(default=0)),
                ("bag_read", models.PositiveIntegerField(default=0)),
                ("doubt", models.FloatField(default=0)),
                ("priority", models.SmallIntegerField(default=0)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="passages",
                        to="annotator.document",
                    ),
                ),
                (
                    "held_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "settled_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="passages",
                        to="annotator.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="NameBlock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.BigIntegerField()),
                ("ids", models.TextField()),
                ("keys", models.TextField()),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotator.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("joint", "Joint extractor"), ("bag", "Bag model")], max_length=5
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("active", models.BooleanField(default=False)),
                ("preset", models.CharField(max_length=20)),
                ("archive", models.FileField(blank=True, upload_to="models")),
                ("terms", models.JSONField(default=dict)),
                ("snapshot_digest", models.CharField(max_length=64)),
                ("trained_on", models.JSONField()),
                ("scores", models.JSONField()),
                ("errors", models.JSONField(default=list)),
                ("losses", models.JSONField(default=list)),
                ("calibration", models.JSONField(null=True)),
                ("continued_from", models.PositiveIntegerField(null=True)),
                ("threshold_tuned", models.BooleanField()),
                ("seconds", models.FloatField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="version",
                        to="annotator.job",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="annotator.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "Annotator"), (2, "Reviewer"), (3, "Manager")]
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="annotator.project",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="job",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="jobs",
                to="annotator.project",
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="imports",
                to="annotator.project",
            ),
        ),
        migrations.CreateModel(
            name="Flag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("skipped", models.BooleanField(default=False)),
                ("comment", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "resolved_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "passage",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="flags",
                        to="annotator.passage",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="flags",
                        to="annotator.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Fact",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("claim", models.BigIntegerField()),
                ("sources", models.PositiveIntegerField(default=0)),
                ("first_evidence", models.BigIntegerField(default=0)),
                (
                    "head",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="outgoing",
                        to="annotator.entity",
                    ),
                ),
                (
                    "relation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ontology.relationtype",
                    ),
                ),
                (
                    "tail",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="incoming",
                        to="annotator.entity",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="facts",
                        to="annotator.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ExcludedName",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("key", models.TextField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="excluded_names",
                        to="annotator.project",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="entity",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="entities",
                to="annotator.project",
            ),
        ),
        migrations.CreateModel(
            name="Edit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("rename_entity", "Rename"),
                            ("add_alias", "Add Alias"),
                            ("remove_alias", "Remove Alias"),
                            ("merge_entities", "Merge"),
                            ("split_entity", "Split"),
                            ("keep_apart", "Keep Apart"),
                        ],
                        max_length=20,
                    ),
                ),
                ("name", models.TextField()),
                ("other_name", models.TextField()),
                ("other_was_listed", models.BooleanField(default=False)),
                ("other_was_new", models.BooleanField(default=False)),
                ("links", models.JSONField(default=list)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("undone", models.BooleanField(default=False)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "entity",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotator.entity",
                    ),
                ),
                (
                    "other",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotator.entity",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="edits",
                        to="annotator.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Download",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.FileField(upload_to="downloads")),
                ("started_at", models.DateTimeField()),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotator.project",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="document",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="documents",
                to="annotator.project",
            ),
        ),
        migrations.CreateModel(
            name="DistantRun",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("figures", models.JSONField()),
                ("memory", models.FileField(upload_to="distant")),
                ("started_at", models.DateTimeField()),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotator.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("action", models.CharField(max_length=30)),
                ("detail", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "passage",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotator.passage",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="annotator.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Annotation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("claimed", "Claimed"),
                            ("submitted", "Submitted"),
                            ("skipped", "Skipped"),
                            ("expired", "Expired"),
                            ("late", "Late"),
                        ],
                        default="claimed",
                        max_length=10,
                    ),
                ),
                ("revision", models.PositiveIntegerField(default=0)),
                ("labels", models.JSONField(null=True)),
                ("first_labels", models.JSONField(null=True)),
                ("complete", models.BooleanField(default=True)),
                ("edition", models.IntegerField(db_default=0, default=0)),
                ("assisted", models.BooleanField(default=False)),
                ("claimed_at", models.DateTimeField(null=True)),
                ("submitted_at", models.DateTimeField(null=True)),
                (
                    "annotator",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "passage",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="annotations",
                        to="annotator.passage",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="annotations",
                        to="annotator.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AgreementSoFar",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("until", models.DateTimeField()),
                ("basis", models.JSONField()),
                ("sums", models.JSONField()),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotator.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ruling",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("claim", models.BigIntegerField()),
                ("holds", models.BooleanField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "head",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotator.entity",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rulings",
                        to="annotator.project",
                    ),
                ),
                (
                    "relation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ontology.relationtype",
                    ),
                ),
                (
                    "reviewer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "tail",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotator.entity",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sample",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("least", models.FloatField()),
                ("population", models.PositiveIntegerField()),
                ("size", models.PositiveIntegerField()),
                ("all_waiting", models.PositiveIntegerField()),
                ("newest_proposal", models.BigIntegerField()),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotator.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SecondLook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.PositiveIntegerField()),
                ("disputes", models.JSONField()),
                ("strength", models.FloatField()),
                ("dismissed", models.BooleanField(default=False)),
                (
                    "passage",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotator.passage",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="second_looks",
                        to="annotator.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tags",
                        to="annotator.document",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("ending", models.CharField(max_length=4)),
                ("read_only", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("expires_at", models.DateTimeField(null=True)),
                ("used_at", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("file", models.FileField(upload_to="uploads")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="annotator.project",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Verdict",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("head_start", models.PositiveIntegerField()),
                ("head_end", models.PositiveIntegerField()),
                ("tail_start", models.PositiveIntegerField()),
                ("tail_end", models.PositiveIntegerField()),
                ("accepted", models.BooleanField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "head_type",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ontology.entitytype",
                    ),
                ),
                (
                    "passage",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="verdicts",
                        to="annotator.passage",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="verdicts",
                        to="annotator.project",
                    ),
                ),
                (
                    "relation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ontology.relationtype",
                    ),
                ),
                (
                    "reviewer",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "tail_type",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ontology.entitytype",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("head_start", models.PositiveIntegerField()),
                ("head_end", models.PositiveIntegerField()),
                ("tail_start", models.PositiveIntegerField()),
                ("tail_end", models.PositiveIntegerField()),
                ("head_key", models.TextField()),
                ("tail_key", models.TextField()),
                ("claim", models.BigIntegerField()),
                (
                    "standing",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "New"), (1, "Known"), (2, "Denied")], default=0
                    ),
                ),
                ("score", models.FloatField()),
                ("support", models.FloatField(null=True)),
                ("doubt", models.FloatField(default=0)),
                ("drawn", models.BooleanField(default=False)),
                ("upheld", models.BooleanField(default=False)),
                (
                    "head_type",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ontology.entitytype",
                    ),
                ),
                (
                    "passage",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="proposals",
                        to="annotator.passage",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="proposals",
                        to="annotator.project",
                    ),
                ),
                (
                    "relation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ontology.relationtype",
                    ),
                ),
                (
                    "tail_type",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ontology.entitytype",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        to="annotator.modelversion",
                    ),
                ),
                (
                    "verdict",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="proposals",
                        to="annotator.verdict",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Evidence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("line", models.PositiveIntegerField(default=0)),
                ("head_start", models.PositiveIntegerField(default=0)),
                ("head_end", models.PositiveIntegerField(default=0)),
                ("tail_start", models.PositiveIntegerField(default=0)),
                ("tail_end", models.PositiveIntegerField(default=0)),
                ("quote_start", models.PositiveIntegerField(default=0)),
                ("quote_end", models.PositiveIntegerField(default=0)),
                (
                    "document",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="evidence",
                        to="annotator.document",
                    ),
                ),
                (
                    "head",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotator.entity",
                    ),
                ),
                (
                    "relation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ontology.relationtype",
                    ),
                ),
                (
                    "tail",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotator.entity",
                    ),
                ),
                (
                    "fact",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="evidence",
                        to="annotator.fact",
                    ),
                ),
                (
                    "passage",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="evidence",
                        to="annotator.passage",
                    ),
                ),
                (
                    "ruling",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="evidence",
                        to="annotator.ruling",
                    ),
                ),
                (
                    "verdict",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="annotator.verdict",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="annotator.document",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("document", "user"), name="one_assignment")
                ],
            },
        ),
        migrations.CreateModel(
            name="ListedName",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("line", models.PositiveIntegerField()),
                ("was_listed", models.BooleanField()),
                ("alias_of", models.BigIntegerField(null=True)),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="names",
                        to="annotator.document",
                    ),
                ),
                (
                    "entity",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="listings",
                        to="annotator.entity",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("document", "entity"), name="one_listing")
                ],
            },
        ),
        migrations.CreateModel(
            name="Copy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("record_id", models.TextField(blank=True)),
                ("line", models.PositiveIntegerField()),
                ("page", models.PositiveIntegerField()),
                ("heading", models.TextField(blank=True)),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="copies",
                        to="annotator.document",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="copies",
                        to="annotator.importedfile",
                    ),
                ),
                (
                    "passage",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="copies",
                        to="annotator.passage",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("document", "passage"), name="one_copy")
                ],
            },
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("before", models.JSONField()),
                (
                    "made_by",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="annotator.import",
                    ),
                ),
                (
                    "passage",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="annotator.passage",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("made_by", "passage"), name="one_state_before")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="passage",
            index=models.Index(fields=["project", "id"], name="passage_by_age"),
        ),
        migrations.AddIndex(
            model_name="passage",
            index=models.Index(fields=["project", "digest"], name="passage_by_text"),
        ),
        migrations.AddIndex(
            model_name="passage",
            index=models.Index(fields=["project", "split", "state"], name="passage_by_split"),
        ),
        migrations.AddIndex(
            model_name="passage",
            index=models.Index(
                fields=[
                    "project",
                    "state",
                    "deferred",
                    "free_seats",
                    "priority",
                    "rank",
                    "last_seated",
                ],
                name="passage_queue",
            ),
        ),
        migrations.AddIndex(
            model_name="passage",
            index=models.Index(
                condition=models.Q(("state", "disputed")),
                fields=["project", "state", "rank"],
                name="passage_in_dispute",
            ),
        ),
        migrations.AddIndex(
            model_name="passage",
            index=models.Index(
                condition=models.Q(("answer_origin", "adjudication")),
                fields=["project", "answer_origin"],
                name="passage_adjudicated",
            ),
        ),
        migrations.AddIndex(
            model_name="passage",
            index=models.Index(
                condition=models.Q(("held_by__isnull", False)),
                fields=["held_by"],
                name="passage_held",
            ),
        ),
        migrations.AddConstraint(
            model_name="passage",
            constraint=models.UniqueConstraint(
                fields=("project", "source_digest", "offset"), name="one_copy_of_a_source"
            ),
        ),
        migrations.AddConstraint(
            model_name="passage",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("state", "settled"), _negated=True),
                    ("answer__isnull", False),
                    _connector="OR",
                ),
                name="settled_has_answer",
            ),
        ),
        migrations.AddConstraint(
            model_name="nameblock",
            constraint=models.UniqueConstraint(fields=("project", "number"), name="one_name_block"),
        ),
        migrations.AddConstraint(
            model_name="modelversion",
            constraint=models.UniqueConstraint(
                fields=("project", "kind", "number"), name="version_numbers"
            ),
        ),
        migrations.AddConstraint(
            model_name="modelversion",
            constraint=models.UniqueConstraint(
                condition=models.Q(("active", True)),
                fields=("project", "kind"),
                name="one_active_version",
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("project", "user"), name="one_membership"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(
                condition=models.Q(
                    ("queue", "models"),
                    ("state__in", ["queued", "running"]),
                    models.Q(("kind", "try"), _negated=True),
                ),
                fields=("project", "kind"),
                name="one_model_job_of_a_kind",
            ),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(fields=["project", "id"], name="fact_by_age"),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(
                condition=models.Q(("sources__gt", 1)),
                fields=["project", "sources"],
                name="fact_by_sources",
            ),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(
                fields=["project", "relation", "first_evidence"], name="fact_in_order"
            ),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(
                fields=["head", "relation", "-sources", "tail"], name="fact_by_head"
            ),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(
                fields=["tail", "relation", "-sources", "head"], name="fact_by_tail"
            ),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(fields=["head", "tail"], name="fact_by_ends"),
        ),
        migrations.AddConstraint(
            model_name="fact",
            constraint=models.UniqueConstraint(fields=("project", "claim"), name="one_edge_a_fact"),
        ),
        migrations.AddConstraint(
            model_name="excludedname",
            constraint=models.UniqueConstraint(fields=("project", "key"), name="one_exclusion"),
        ),
        migrations.AddIndex(
            model_name="entity",
            index=models.Index(fields=["project", "prefix", "key"], name="entity_by_prefix"),
        ),
        migrations.AddIndex(
            model_name="entity",
            index=models.Index(
                fields=["project", "-degree", "key", "type", "root", "listed", "id"],
                name="entity_by_degree",
            ),
        ),
        migrations.AddIndex(
            model_name="entity",
            index=models.Index(fields=["project", "id"], name="entity_by_age"),
        ),
        migrations.AddIndex(
            model_name="entity",
            index=models.Index(fields=["project", "key", "type", "root"], name="entity_by_key"),
        ),
        migrations.AddIndex(
            model_name="entity",
            index=models.Index(
                condition=models.Q(("root__isnull", False)), fields=["root"], name="entity_by_root"
            ),
        ),
        migrations.AddIndex(
            model_name="entity",
            index=models.Index(
                condition=models.Q(("merged_into__isnull", False)),
                fields=["merged_into"],
                name="entity_by_merge",
            ),
        ),
        migrations.AddConstraint(
            model_name="entity",
            constraint=models.UniqueConstraint(
                fields=("project", "key", "type"), name="one_entity_a_name"
            ),
        ),
        migrations.AddIndex(
            model_name="change",
            index=models.Index(fields=["project", "id"], name="change_in_order"),
        ),
        migrations.AddIndex(
            model_name="change",
            index=models.Index(fields=["project", "action", "created_at"], name="change_by_action"),
        ),
        migrations.AddIndex(
            model_name="annotation",
            index=models.Index(
                fields=["project", "state", "submitted_at"], name="annotation_by_state"
            ),
        ),
        migrations.AddIndex(
            model_name="annotation",
            index=models.Index(
                fields=["project", "annotator", "submitted_at"], name="annotation_by_person"
            ),
        ),
        migrations.AddIndex(
            model_name="annotation",
            index=models.Index(fields=["project", "annotator", "id"], name="annotation_in_order"),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=models.UniqueConstraint(
                fields=("passage", "annotator"), name="one_turn_a_person"
            ),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("state", "submitted"), _negated=True),
                    ("labels__isnull", False),
                    _connector="OR",
                ),
                name="submitted_has_labels",
            ),
        ),
        migrations.AddIndex(
            model_name="ruling",
            index=models.Index(fields=["project", "claim"], name="ruling_by_claim"),
        ),
        migrations.AddIndex(
            model_name="ruling",
            index=models.Index(fields=["head"], name="ruling_by_head"),
        ),
        migrations.AddConstraint(
            model_name="tag",
            constraint=models.UniqueConstraint(fields=("document", "name"), name="one_tag_a_name"),
        ),
        migrations.AddIndex(
            model_name="verdict",
            index=models.Index(fields=["project", "id"], name="verdict_in_order"),
        ),
        migrations.AddIndex(
            model_name="verdict",
            index=models.Index(fields=["project", "created_at"], name="verdict_by_time"),
        ),
        migrations.AddConstraint(
            model_name="verdict",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("head_start__lt", models.F("head_end")),
                    ("tail_start__lt", models.F("tail_end")),
                ),
                name="verdict_spans_hold_text",
            ),
        ),
        migrations.AddConstraint(
            model_name="verdict",
            constraint=models.UniqueConstraint(
                fields=("passage", "head_start", "head_end", "relation", "tail_start", "tail_end"),
                name="one_verdict_a_triple",
            ),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(fields=["claim", "project"], name="proposal_by_claim"),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(fields=["head_key", "project"], name="proposal_by_head"),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(fields=["tail_key", "project"], name="proposal_by_tail"),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(
                condition=models.Q(("verdict__isnull", True)),
                fields=["project", "standing", "-score"],
                name="proposal_queue",
            ),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(
                condition=models.Q(("verdict__isnull", True)),
                fields=["project", "-doubt"],
                name="proposal_by_doubt",
            ),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(
                condition=models.Q(("drawn", True)),
                fields=["project", "claim"],
                name="proposal_drawn",
            ),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(
                condition=models.Q(("verdict__isnull", True)),
                fields=["relation"],
                name="proposal_by_relation",
            ),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(
                fields=["passage", "verdict", "project"], name="proposal_by_passage"
            ),
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(
                condition=models.Q(("verdict__isnull", False)),
                fields=["verdict"],
                name="proposal_by_verdict",
            ),
        ),
        migrations.AddConstraint(
            model_name="proposal",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("head_start__lt", models.F("head_end")),
                    ("tail_start__lt", models.F("tail_end")),
                ),
                name="proposal_spans_hold_text",
            ),
        ),
        migrations.AddIndex(
            model_name="evidence",
            index=models.Index(fields=["fact", "passage", "document"], name="evidence_by_fact"),
        ),
        migrations.AddIndex(
            model_name="evidence",
            index=models.Index(fields=["head", "tail"], name="evidence_by_ends"),
        ),
        migrations.AddIndex(
            model_name="evidence",
            index=models.Index(
                condition=models.Q(("verdict__isnull", False)),
                fields=["verdict"],
                name="evidence_by_verdict",
            ),
        ),
        migrations.AddIndex(
            model_name="evidence",
            index=models.Index(
                condition=models.Q(("ruling__isnull", False)),
                fields=["ruling"],
                name="evidence_by_ruling",
            ),
        ),
        migrations.AddConstraint(
            model_name="evidence",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        models.Q(
                            ("head_start__lt", models.F("head_end")),
                            ("tail_start__lt", models.F("tail_end")),
                        ),
                        ("document__isnull", False),
                        ("ruling", None),
                    ),
                    models.Q(("document__isnull", False), ("passage", None), ("ruling", None)),
                    models.Q(("document", None), ("passage", None), ("ruling__isnull", False)),
                    _connector="OR",
                ),
                name="evidence_is_a_triple_a_row_or_an_assertion",
            ),
        ),
    ]
