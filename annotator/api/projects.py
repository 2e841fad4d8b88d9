from typing import Any

from django.core.exceptions import PermissionDenied
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.actions.agreement import agreement
from annotator.actions.members import add_member, remove_member
from annotator.actions.project_deletion import delete_project
from annotator.actions.projects import change_settings, create_project
from annotator.api.base import Endpoint, Filters, Number, ProjectEndpoint, Shape
from annotator.models import Member, Project, Role
from annotator.queries.agreement import by_pair
from annotator.queries.projects import (
    access_member,
    free_slug,
    may_create_projects,
    visible_projects,
)
from annotator.queries.status import Status, status
from annotator.views.accounts import invitations
from ontology import spec

_ROLES = [role.name.lower() for role in Role]


class Settings(Shape):
    name = serializers.CharField(max_length=200)
    annotators = Number(min_value=1, max_value=9, help_text="People for each passage.")
    suggestions = serializers.BooleanField()
    informative_labelling = serializers.BooleanField(help_text="Doubtful passages go first.")
    guidelines = serializers.CharField(
        source="ontology.guidelines", allow_blank=True, max_length=spec.LONGEST_GUIDELINES
    )


class ProjectShape(Settings):
    slug = serializers.SlugField()
    language = serializers.CharField()
    created_at = serializers.DateTimeField()


class NewProject(Shape):
    name = serializers.CharField(max_length=200)
    slug = serializers.SlugField(
        max_length=50, required=False, help_text="By default from the name."
    )
    language = serializers.ChoiceField(["zh", "en"], default="zh")
    annotators = Number(min_value=1, max_value=9, default=2)
    preset = serializers.ChoiceField(spec.PRESETS, default=spec.DEFAULT_PRESET)


class Deletion(Shape):
    name = serializers.CharField(help_text="The project's name, to show that you mean it.")


class Projects(Endpoint):
    serializer_class = ProjectShape
    filterset_class = Filters

    def get(self, request: Request) -> Response:
        """List your projects."""
        return self.page(visible_projects(self.user).select_related("ontology").order_by("id"))

    @extend_schema(request=NewProject, responses={201: ProjectShape})
    def post(self, request: Request) -> Response:
        """Create a project.

        For those who manage one already. You become its manager.
        """
        if not may_create_projects(self.user):
            raise PermissionDenied
        fields = self.read(NewProject)
        ontology = spec.preset(fields.pop("preset"))
        project = Project(**{"slug": free_slug(fields["name"])} | fields)
        return self.show(create_project(project, ontology, self.user), 201)


class OneProject(ProjectEndpoint):
    reads, writes = Role.ANNOTATOR, Role.MANAGER
    serializer_class = ProjectShape

    def get(self, request: Request) -> Response:
        """Read a project's settings."""
        return self.show(self.project)

    @extend_schema(request=Settings)
    def patch(self, request: Request) -> Response:
        """Change some of the settings."""
        changes = self.read(Settings, partial=True)
        changes |= changes.pop("ontology", {})
        change_settings(self.project, self.user, **Settings(self.project).data | changes)
        return self.show(self.project)

    @extend_schema(parameters=[Deletion], responses={204: None})
    def delete(self, request: Request) -> Response:
        """Delete the project and all its work, for good."""
        delete_project(self.project, self.parameters(Deletion)["name"])
        return Response(status=204)


class Counts(Shape):
    def get_fields(self) -> dict[str, Any]:
        return {name: serializers.IntegerField() for name in Status.__annotations__}


class Progress(ProjectEndpoint):
    reads = Role.ANNOTATOR
    serializer_class = Counts

    def get(self, request: Request) -> Response:
        """Count passages, proposals, verdicts and facts."""
        return self.show(status(self.project))


class PairAgreement(Shape):
    annotators = serializers.ListField(child=serializers.CharField())
    passages = serializers.IntegerField()
    mention_f1 = serializers.FloatField(allow_null=True)
    triple_f1 = serializers.FloatField(allow_null=True)
    relation_kappa = serializers.FloatField(allow_null=True)


class AgreementShape(Shape):
    pairs = PairAgreement(many=True)


class Agreement(ProjectEndpoint):
    reads = Role.REVIEWER
    serializer_class = AgreementShape

    def get(self, request: Request) -> Response:
        """Read each pair of annotators' agreement, on first submissions."""
        return self.show({"pairs": by_pair(agreement(self.project))})


class NewMember(Shape):
    username = serializers.CharField(max_length=150)
    role = serializers.ChoiceField(_ROLES)


class MemberShape(Shape):
    id = serializers.IntegerField()
    username = serializers.CharField(source="user.username")
    role = serializers.SerializerMethodField()

    def get_role(self, member: Member) -> str:
        return Role(member.role).name.lower()


class AddedMember(MemberShape):
    password_link = serializers.CharField(allow_null=True, help_text="For a new account.")


class MemberFilters(Filters):
    username = filters.CharFilter("user__username", "iexact")


class Members(ProjectEndpoint):
    serializer_class = MemberShape
    filterset_class = MemberFilters

    def get(self, request: Request) -> Response:
        """List the members."""
        return self.page(self.project.members.select_related("user").order_by("id"))

    @extend_schema(request=NewMember, responses={201: AddedMember})
    def post(self, request: Request) -> Response:
        """Add a member, or change one's role."""
        fields = self.read(NewMember)
        added = add_member(
            self.project, self.user, fields["username"], Role[fields["role"].upper()]
        )
        vars(added)["password_link"] = invitations(request).get(added.user_id)
        return self.show(added, 201, AddedMember)


class OneMember(ProjectEndpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, member_id: int) -> Response:
        """Remove a member. Their finished work stays."""
        remove_member(self.project, self.user, access_member(self.project, member_id))
        return Response(status=204)
