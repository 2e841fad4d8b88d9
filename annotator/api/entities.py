from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.actions.graph import edits
from annotator.actions.graph.duplicates import request_comparison
from annotator.actions.graph.undoing import undo
from annotator.api.base import (
    Filters,
    IdFilter,
    Number,
    ProjectEndpoint,
    Shape,
    TermFilter,
    YesNoFilter,
)
from annotator.api.jobs import JobShape
from annotator.models import Edit, Entity, Role
from annotator.models.graph import LONGEST_NAME
from annotator.queries.graph.duplicates import duplicates
from annotator.queries.graph.entities import (
    KNOWN,
    access_edit,
    access_entity,
    access_name,
)
from annotator.queries.graph.names import Named
from annotator.queries.paging import Listing
from annotator.queries.tallies import tally


class End(Shape):
    id = serializers.IntegerField()
    uid = serializers.CharField(help_text="Its id in exports.")
    name = serializers.CharField()
    type = serializers.SerializerMethodField()

    def get_type(self, entity: Entity) -> str:
        return str(self.context["project"].catalogue.types.by_id[entity.type_id].name)


class Alias(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField(source="spelling")


class EntityShape(End):
    aliases = Alias(many=True)
    facts = serializers.IntegerField(source="degree")


class EditShape(Shape):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Edit.Kind.values)
    entity = serializers.IntegerField(source="entity_id")
    name = serializers.CharField(help_text="The entity's, before.")
    other = serializers.IntegerField(source="other_id", allow_null=True)
    other_name = serializers.CharField(allow_blank=True)
    user = serializers.CharField(allow_null=True)
    undone = serializers.BooleanField()
    created_at = serializers.DateTimeField()


class Name(Shape):
    name = serializers.CharField(max_length=LONGEST_NAME)


class Merging(Shape):
    into = Number(help_text="The entity that keeps its name and id.")
    despite_retractions = serializers.BooleanField(
        default=False, help_text="Even if facts then equal a retracted one, and leave the graph."
    )


class Splitting(Name):
    evidence = serializers.ListField(child=Number(), help_text="What goes to the other entity.")


class Other(Shape):
    other = Number()


class Among(Shape):
    name = serializers.CharField(default="", help_text="Only among the names that hold this.")


class Pair(Shape):
    entity = serializers.IntegerField()
    other = serializers.IntegerField()
    fact = serializers.IntegerField(allow_null=True, help_text="That says they are the same.")


class Pairs(Shape):
    pairs = Pair(many=True)
    compared = serializers.IntegerField(help_text="Names, the best connected first.")
    compared_all = serializers.BooleanField(help_text="If not, `POST`, or narrow it by `name`.")
    compared_at = serializers.DateTimeField(allow_null=True, help_text="If by a job.")


class EntityFilters(Filters):
    name = filters.CharFilter(method="named", help_text="A part of its name or of an alias.")
    type = TermFilter("types")
    uid = filters.CharFilter(method="exported_as")

    def named(self, entities: QuerySet[Entity], field: str, text: str) -> QuerySet[Entity]:
        named = Named(self.project, text)
        if named.few is not None:
            self.lead_by(Entity.objects.filter(pk__in=named.few))
        return entities.filter(named.at("pk"))

    def exported_as(self, entities: QuerySet[Entity], field: str, uid: str) -> QuerySet[Entity]:
        self.lead_by(Entity.objects.filter(uid=uid))
        return entities.filter(uid=uid)


class EditFilters(Filters):
    entity = IdFilter()
    undone = YesNoFilter()


class Entities(ProjectEndpoint):
    reads = Role.REVIEWER
    serializer_class = EntityShape
    filterset_class = EntityFilters

    def get(self, request: Request) -> Response:
        """List the entities that have a fact, or that someone has named."""
        known = self.project.entities.filter(KNOWN, root=None)
        listed = known.prefetch_related("aliases").order_by("id")
        count = tally(self.project, "entities").total()
        return self.page(Listing(listed, self.project.entities.all(), count=count))


class OneEntity(ProjectEndpoint):
    reads = Role.REVIEWER
    serializer_class = EntityShape

    def get(self, request: Request, entity_id: int) -> Response:
        """Read an entity. One that was merged leads to the one that stayed."""
        return self.show(access_entity(self.project, entity_id))


class Duplicates(ProjectEndpoint):
    reads = Role.REVIEWER
    serializer_class = Pairs

    @extend_schema(parameters=[Among])
    def get(self, request: Request) -> Response:
        """Find the entities that may be one, the surest first."""
        return self.show(duplicates(self.project, self.parameters(Among)["name"]))

    @extend_schema(request=None, responses={202: JobShape})
    def post(self, request: Request) -> Response:
        """Start a job that compares more names than a request can."""
        return self.show(request_comparison(self.project, self.user), 202, JobShape)


class _Editing(ProjectEndpoint):
    reads = Role.REVIEWER
    serializer_class = EditShape

    def entity(self, entity_id: int) -> Entity:
        return access_entity(self.project, entity_id)


class Rename(_Editing):
    @extend_schema(request=Name)
    def post(self, request: Request, entity_id: int) -> Response:
        """Rename an entity. The old name stays as an alias."""
        entity = self.entity(entity_id)
        return self.show(edits.rename(self.project, self.user, entity, **self.read(Name)))


class AddAlias(_Editing):
    @extend_schema(request=Name)
    def post(self, request: Request, entity_id: int) -> Response:
        """Give an entity another name."""
        entity = self.entity(entity_id)
        return self.show(edits.add_alias(self.project, self.user, entity, **self.read(Name)))


class OneAlias(_Editing):
    @extend_schema(responses={200: EditShape})
    def delete(self, request: Request, alias_id: int) -> Response:
        """Remove an alias. The facts that were stated under it leave with it."""
        alias = access_name(self.project, alias_id)
        return self.show(edits.remove_alias(self.project, self.user, alias))


class Merge(_Editing):
    @extend_schema(request=Merging)
    def post(self, request: Request, entity_id: int) -> Response:
        """Merge an entity into another of its type.

        The facts of a large one are moved by a job of the kind `refile`.
        """
        entity, fields = self.entity(entity_id), self.read(Merging)
        fields["into"] = self.entity(fields["into"])
        return self.show(edits.merge(self.project, self.user, entity, **fields))


class Split(_Editing):
    @extend_schema(request=Splitting)
    def post(self, request: Request, entity_id: int) -> Response:
        """Move some of an entity's evidence to the entity of another name."""
        entity = self.entity(entity_id)
        return self.show(edits.split(self.project, self.user, entity, **self.read(Splitting)))


class KeepApart(_Editing):
    @extend_schema(request=Other)
    def post(self, request: Request, entity_id: int) -> Response:
        """Say that two entities are not duplicates."""
        both = self.entity(entity_id), self.entity(self.read(Other)["other"])
        return self.show(edits.keep_apart(self.project, self.user, *both))


class Edits(_Editing):
    filterset_class = EditFilters

    def get(self, request: Request) -> Response:
        """List what people have done to entities."""
        return self.page(self.project.edits.select_related("user").order_by("id"))


class UndoEdit(_Editing):
    @extend_schema(request=None)
    def post(self, request: Request, edit_id: int) -> Response:
        """Undo an edit."""
        undo(self.project, self.user, access_edit(self.project, edit_id))
        return self.show(access_edit(self.project, edit_id))
