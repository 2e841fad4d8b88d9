"""From a scene to the SVG's shapes."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from django.http import HttpRequest, HttpResponseBase
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from annotator.models import Entity
from annotator.queries.graph.lens import Arc, Lens, Scene
from annotator.views.base import download
from annotator.views.graph import drawing, layout
from annotator.views.graph.drawing import Arrow, Box, Frame
from annotator.views.graph.looking import Addresses
from ontology.models import EntityType, RelationType, Term

_MUTED = "#5a6460"


class Picture(NamedTuple):
    boxes: list[Box]
    arrows: list[Arrow]
    frame: Frame
    types: list[EntityType]
    relations: list[RelationType]


def picture_of(
    lens: Lens,
    scene: Scene,
    href: Callable[[int], str] | None = None,
    columns: Mapping[int, int] | None = None,
) -> Picture | None:
    """With `href`, a click expands an entity, and each shows how much it has to unfold."""
    if not scene.entities:
        return None
    types, relations = lens.project.catalogue.types.by_id, lens.project.catalogue.relations.by_id
    to = Addresses(lens)
    entities = _by_branch(scene)
    boxes = {
        str(e.pk): Box(
            str(e.pk),
            e.name,
            types[e.type_id].colour,
            (href or to.entity)(e.pk),
            types[e.type_id].label,
        )
        for e in entities
    }
    arrows = [_arrow(arc, relations[arc.relation], boxes, to) for arc in scene.arcs]
    if href:
        boxes[str(entities[0].pk)].kind = "centre"
        drawn = Counter(end for arc in scene.arcs for end in {arc.head, arc.tail})
        counted = {bundle.entity for bundle, _count in scene.unshown}
        for entity in entities[1:]:
            if (more := entity.degree - drawn[entity.pk]) > 0 and entity.pk not in counted:
                boxes[str(entity.pk)].badge = f"+{more}" if lens.is_clear and more < 100 else "+"
    for bundle, count in scene.unshown:
        relation, owner = relations[bundle.relation], boxes[str(bundle.entity)]
        key = f"{bundle.entity}-{bundle.relation}-{bundle.end}"
        name = _("%s more") % f"{count:,}" if bundle.is_counted else _("More…")
        boxes[key] = rest = Box(key, name, _MUTED, to.bundle(bundle), relation.label, "more")
        head, tail = (rest, owner) if bundle.end == "tail" else (owner, rest)
        arrows.append(
            Arrow(head, tail, relation.label, relation.colour, rest.href, name, 1, bool(bundle.end))
        )

    placed, index = list(boxes.values()), {key: number for number, key in enumerate(boxes)}
    sizes = np.array([(box.size.real, box.size.imag) for box in placed])
    if columns:
        points = layout.in_columns(sizes, [columns[entity.pk] for entity in entities])
    else:
        links = {tuple(sorted((index[a.head.key], index[a.tail.key]))) for a in arrows}
        points = layout.around_the_first(sizes, [(a, b) for a, b in sorted(links) if a != b])
    for box, (x, y) in zip(placed, points.round().tolist(), strict=True):
        box.at = complex(x, y)
    drawing.route(arrows, placed)
    used = {arc.relation for arc in scene.arcs} | {
        bundle.relation for bundle, _count in scene.unshown
    }
    return Picture(
        placed,
        arrows,
        drawing.frame_of(placed),
        [types[pk] for pk in sorted({entity.type_id for entity in entities})],
        [relations[pk] for pk in sorted(used)],
    )


def wants_a_file(request: HttpRequest) -> bool:
    return request.GET.get("file") == "svg"


def as_file(picture: Picture, name: str) -> HttpResponseBase:
    """It stands alone: the legend is inside it, and nothing links anywhere."""
    corner, size = picture.frame
    legend: list[tuple[Term, bool, complex]] = []
    at = corner + 24 + (size.imag + 4) * 1j
    for term in (*picture.types, *picture.relations):
        width = drawing.text_width(term.label) + 40
        if at.real + width > corner.real + size.real:
            at = complex(corner.real + 24, at.imag + 20)
        legend.append((term, isinstance(term, EntityType), at))
        at += width
    whole = picture._replace(frame=Frame(corner, complex(size.real, at.imag + 20 - corner.imag)))
    svg = render_to_string("graph/picture.svg", {"picture": whole, "legend": legend})
    return download(
        iter([svg.strip().encode()]), "image/svg+xml", f"{drawing.plain(name)[:60]}.svg"
    )


def _by_branch(scene: Scene) -> list[Entity]:
    """Neighbours of one relation and direction stand side by side."""
    centre, *rest = scene.entities.values()
    order = {
        arc.beyond(centre.pk): (arc.tail == centre.pk, arc.relation)
        for arc in reversed(scene.arcs)
        if centre.pk in (arc.head, arc.tail)
    }
    return [centre, *sorted(rest, key=lambda entity: order.get(entity.pk, (True, 0)))]


def _arrow(arc: Arc, relation: RelationType, boxes: Mapping[str, Box], to: Addresses) -> Arrow:
    head, tail = boxes[str(arc.head)], boxes[str(arc.tail)]
    about = f"{head.label} · {relation.label} · {tail.label} ({arc.evidence})"
    weight = round(min(3.5, 1.2 + 0.5 * math.log2(max(1, arc.evidence))), 1)
    label, colour = relation.label, relation.colour
    return Arrow(head, tail, label, colour, to.fact(arc.id), about, weight, not relation.symmetric)
