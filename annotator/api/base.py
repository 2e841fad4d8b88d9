"""What the endpoints share."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Literal, cast

from django import forms
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _
from django_filters import rest_framework as filters
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.actions.base import RefusedError
from annotator.api.protocol import LARGEST, Paging
from annotator.models import Member, Project, Role
from annotator.queries.paging import Listing, Rows
from annotator.queries.projects import access_project
from annotator.queries.stretches import DEEPEST, END, Place, stretch
from ontology.models import Term


class Shape(serializers.Serializer[Any]):
    """A misspelt option is an error, and is not taken for its default."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping):
            refuse_unknown(data, {name for name, f in self.fields.items() if not f.read_only})
        return super().to_internal_value(data)


class Number(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(**{"min_value": 0, "max_value": LARGEST} | options)


class IdFilter(filters.NumberFilter):
    field_class = forms.IntegerField  # type: ignore[assignment]

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, min_value=0, max_value=LARGEST, **options)

    def filter(self, rows: QuerySet[Any], value: int | None) -> QuerySet[Any]:
        if value is not None:
            own = rows.model.objects.filter(**{str(self.field_name): value})
            cast(Any, self).parent.lead_by(own)
        return super().filter(rows, value)


class YesNoFilter(filters.TypedChoiceFilter):
    """The library's own takes any other word for "either"."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        choices = [(word, word) for word in ("true", "false", "True", "False", "1", "0")]
        super().__init__(*arguments, choices=choices, coerce=_is_yes, **options)


def _is_yes(word: str) -> bool:
    return word in serializers.BooleanField.TRUE_VALUES


class TermFilter(filters.CharFilter):
    def __init__(self, kind: Literal["types", "relations"], **options: Any) -> None:
        super().__init__(**options)
        self.kind = kind

    def filter(self, rows: QuerySet[Any], name: str) -> QuerySet[Any]:
        if not name:
            return rows
        term = term_named(cast(Any, self).parent.project, self.kind, name)
        return rows.filter(**{str(self.field_name): term.pk})


class Filters(filters.FilterSet):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.leads: list[Rows] = []

    def lead_by(self, rows: Rows) -> None:
        """An index finds them, and they hold all that pass one of the filters."""
        self.leads.append(rows.values_list("pk", flat=True))

    @property
    def project(self) -> Project:
        return cast(Project, cast(Any, self.request).parser_context["view"].project)


class Endpoint(GenericAPIView[Any]):
    filterset_class: type[Filters] | None = None
    metadata_class = None  # the schema says what OPTIONS would

    def initial(self, request: Request, *arguments: Any, **named: Any) -> None:
        super().initial(request, *arguments, **named)
        self.user = cast(User, request.user)
        if request.method in ("POST", "PUT", "PATCH"):  # or `?dry_run=true` would be done for real
            refuse_unknown(request.query_params, set())

    def finalize_response(self, request: Request, *arguments: Any, **named: Any) -> Response:
        response = super().finalize_response(request, *arguments, **named)
        add_never_cache_headers(response)
        return response

    def read(
        self, shape: type[serializers.Serializer[Any]], data: Any = None, *, partial: bool = False
    ) -> Any:
        """The body, unless other data is given."""
        data = self.request.data if data is None else data
        reader = shape(data=data, partial=partial, context=self.get_serializer_context())
        reader.is_valid(raise_exception=True)
        return reader.validated_data

    def show(
        self,
        thing: object,
        status: int = 200,
        shape: type[serializers.Serializer[Any]] | None = None,
    ) -> Response:
        shape = shape or cast(type[Shape], self.serializer_class)
        return Response(shape(thing, context=self.get_serializer_context()).data, status)

    def parameters(self, shape: type[Shape]) -> Any:
        """Those of the query that the shape has. A list's others are for `page`."""
        given = self.request.query_params.copy()
        for name in self._list_parameters():
            given.pop(name, None)
        return self.read(shape, given)

    def _list_parameters(self) -> set[str]:
        if self.filterset_class is None:
            return set()
        return {*self.filterset_class.base_filters, *Paging().fields}

    def page(
        self, rows: Rows | Listing, also: Iterable[str] = (), scope: Rows | None = None
    ) -> Response:
        refuse_unknown(self.request.query_params, {*self._list_parameters(), *also})
        listing = self._filtered(rows if isinstance(rows, Listing) else Listing(rows, scope))
        where = self.read(Paging, self.request.query_params)
        size = where.pop("page_size")
        places = where.keys() & {"page", "before", "past"}
        if len(places) > 1 or (places - {"page"} and not listing.is_by_id):
            raise ValidationError({min(places): [_("Follow `next` to go through this list.")]})
        if (where.get("page", 1) - 1) * size >= DEEPEST:
            message = _("Numbered pages reach %s rows. Narrow the list, or follow `next` by id.")
            raise ValidationError({"page": [message % DEEPEST]})
        if where.get("before", END) != END:
            where["before"] = int(where["before"])
        if "after" in where:
            newer = Q(pk__gt=where["after"])
            listing = listing.filter(newer)
            if listing.scope is not None:
                listing = listing.led_by(listing.scope.filter(newer))
        start = where.pop("after", None)
        if listing.is_by_id and not where.keys() & {"page", "before"}:
            where["after"] = where.pop("past", start)
        found = stretch(listing, Place(**where), size)
        return Response(
            {
                "count": found.count,
                "next": self._address(found.next),
                "previous": self._address(found.previous),
                "results": self.get_serializer(found.rows, many=True).data,
            }
        )

    def _filtered(self, listing: Listing) -> Listing:
        given = cast(type[Filters], self.filterset_class)(
            self.request.query_params, listing.rows, request=self.request
        )
        if not given.is_valid():
            raise ValidationError(given.errors)
        if not given.form.has_changed():
            return listing
        return replace(listing, rows=given.qs, leads=[*given.leads, *listing.leads], count=None)

    def _address(self, place: Place | None) -> str | None:
        if place is None:
            return None
        query = self.request.query_params.copy()
        for name, value in (("past", place.after), ("before", place.before), ("page", place.page)):
            query.pop(name, None)
            if value is not None:
                query[name] = str(value)
        return self.request.build_absolute_uri(f"?{query.urlencode()}")


class ProjectEndpoint(Endpoint):
    """Its handlers get the other parts of the address, without the slug."""

    reads: ClassVar[Role] = Role.MANAGER
    writes: ClassVar[Role | None] = None  # if it takes more than reading does
    member: Member
    project: Project

    @classmethod
    def role_for(cls, method: str) -> Role:
        return cls.reads if method in ("GET", "HEAD", "OPTIONS") else cls.writes or cls.reads

    def dispatch(self, request: Any, slug: str, **named: Any) -> Any:
        self.slug = slug
        return super().dispatch(request, **named)

    def initial(self, request: Request, *arguments: Any, **named: Any) -> None:
        super().initial(request, *arguments, **named)
        self.member = access_project(self.user, self.slug, self.role_for(request.method or ""))
        self.project = self.member.project

    def get_serializer_context(self) -> dict[str, Any]:
        return {"project": getattr(self, "project", None)}  # none while the schema is written


def term_named(project: Project, kind: str, name: str) -> Term:
    """Or labelled so. An unknown one is refused, since filtering by it would find nothing."""
    term: Term | None = getattr(project.catalogue, kind).find(name)
    if term is None:
        raise RefusedError(_("The ontology has no “%s”.") % name)
    return term


def refuse_unknown(given: Mapping[str, Any], known: set[str]) -> None:
    if unknown := given.keys() - known:
        names = ", ".join(sorted(known))
        message = _("Unknown. Use: %s.") % names if known else _("No option goes here.")
        raise ValidationError({name: [message] for name in sorted(unknown)})
