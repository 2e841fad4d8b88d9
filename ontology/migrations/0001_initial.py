import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Ontology",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("guidelines", models.TextField(blank=True)),
                ("revision", models.UUIDField(default=uuid.uuid4)),
                ("narrowed", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="EntityType",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("stem", models.TextField()),
                ("former_names", models.JSONField(default=list)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("retired", "Retired"),
                            ("removed", "Removed"),
                        ],
                        default="active",
                        max_length=7,
                    ),
                ),
                ("label_zh", models.CharField(blank=True, max_length=100)),
                ("label_en", models.CharField(blank=True, max_length=100)),
                ("definition_zh", models.TextField(blank=True)),
                ("definition_en", models.TextField(blank=True)),
                ("example_zh", models.TextField(blank=True)),
                ("example_en", models.TextField(blank=True)),
                ("colour", models.CharField(max_length=7)),
                ("key", models.CharField(blank=True, max_length=1)),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="ontology.entitytype",
                    ),
                ),
                (
                    "ontology",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entity_types",
                        to="ontology.ontology",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Edition",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.IntegerField()),
                ("types", models.JSONField()),
                ("pairs", models.JSONField()),
                (
                    "ontology",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="ontology.ontology",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RelationType",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("stem", models.TextField()),
                ("former_names", models.JSONField(default=list)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("retired", "Retired"),
                            ("removed", "Removed"),
                        ],
                        default="active",
                        max_length=7,
                    ),
                ),
                ("label_zh", models.CharField(blank=True, max_length=100)),
                ("label_en", models.CharField(blank=True, max_length=100)),
                ("definition_zh", models.TextField(blank=True)),
                ("definition_en", models.TextField(blank=True)),
                ("example_zh", models.TextField(blank=True)),
                ("example_en", models.TextField(blank=True)),
                ("colour", models.CharField(max_length=7)),
                ("key", models.CharField(blank=True, max_length=1)),
                ("symmetric", models.BooleanField(default=False)),
                ("same_as", models.BooleanField(default=False)),
                ("negative", models.BooleanField(default=False)),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="ontology.relationtype",
                    ),
                ),
                (
                    "ontology",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="relation_types",
                        to="ontology.ontology",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="AllowedPair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "head",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="ontology.entitytype",
                    ),
                ),
                (
                    "tail",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="ontology.entitytype",
                    ),
                ),
                (
                    "relation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pairs",
                        to="ontology.relationtype",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="entitytype",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "removed"), _negated=True),
                fields=("ontology", "name"),
                name="entitytype_unique_name",
            ),
        ),
        migrations.AddConstraint(
            model_name="entitytype",
            constraint=models.UniqueConstraint(
                condition=models.Q(("key", ""), _negated=True),
                fields=("ontology", "key"),
                name="entitytype_unique_key",
            ),
        ),
        migrations.AddConstraint(
            model_name="edition",
            constraint=models.UniqueConstraint(fields=("ontology", "number"), name="one_edition"),
        ),
        migrations.AddConstraint(
            model_name="relationtype",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "removed"), _negated=True),
                fields=("ontology", "name"),
                name="relationtype_unique_name",
            ),
        ),
        migrations.AddConstraint(
            model_name="relationtype",
            constraint=models.UniqueConstraint(
                condition=models.Q(("key", ""), _negated=True),
                fields=("ontology", "key"),
                name="relationtype_unique_key",
            ),
        ),
        migrations.AddConstraint(
            model_name="allowedpair",
            constraint=models.UniqueConstraint(
                fields=("relation", "head", "tail"), name="unique_allowed_pair"
            ),
        ),
    ]
