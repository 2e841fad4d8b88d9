from annotator.models import Annotation
from benchmarks import driving
from ontology.labels import unpack
from tests.texts import mention


class Annotating:
    """A person at the editor. Each drag, click and key counts as one action."""

    def __init__(self, page):
        self.page = page
        self.actions = 0

    @property
    def text(self):
        return driving.passage_text(self.page)

    @property
    def triples(self):
        rows = self.page.locator("[data-part=triples] .triple:visible").all_inner_texts()
        return [" ".join(row.split()) for row in rows]

    @property
    def notice(self):
        return self.page.locator("span-editor:visible [data-part=notice]").inner_text()

    @property
    def offered(self):
        keys = self.page.locator(".choices .term").evaluate_all(
            "all => all.map(b => b.dataset.key)"
        )
        return "".join(keys)

    def drag(self, *names, nth=0):
        for name in names:
            self.actions += 1
            driving.drag(self.page, *mention(self.text, name, "", nth)[:2])

    def point(self, name):
        self.actions += 1
        box = self.page.locator(f'[data-at="{self.text.index(name)}"]:visible').bounding_box()
        self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def press(self, *keys):
        for key in keys:
            self.actions += 1
            self.page.keyboard.press(key)

    def click(self, *names):
        for name in names:
            self.actions += 1
            outside_lists = self.page.locator(":not(aside *)")
            self.page.get_by_role("button", name=name).and_(outside_lists).click()

    def until_gone(self, act):
        """Do something that saves, and wait for what comes next."""
        shown = self.page.locator(".bench:visible").element_handle()
        act()
        self.page.wait_for_function("shown => !shown.isConnected", arg=shown)

    def save(self, key="Enter"):
        self.until_gone(lambda: self.press(key))


def saved(project):
    """The labels of the annotation that was submitted last."""
    annotation = Annotation.objects.filter(state="submitted").latest("submitted_at")
    return unpack(annotation.labels, project.catalogue)
