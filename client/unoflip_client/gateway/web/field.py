"""Keeps the page's real text field and the screen's `Field` the same."""

from unoflip_client.gateway.web.messages import Edit, OpenField
from unoflip_client.screens.toolkit.field import Field
from unoflip_client.screens.toolkit.page import Page


class FieldMirror:
    """The page owns the text while it is typed, so that input methods aren't disturbed.

    A new revision tells the page to replace it, when the screen has changed the text itself.
    """

    def __init__(self) -> None:
        self._revision = 0
        self._field: Field | None = None
        self._text = ""  # as both ends last agreed on it

    def start_afresh(self) -> None:
        self._field = None

    def edit(self, field: Field | None, edit: Edit) -> None:
        is_current = field is self._field and edit.revision == self._revision
        if field and is_current and field.text == self._text:
            field.clear()
            field.type(edit.text)
            self._text = field.text

    def describe(self, page: Page) -> OpenField | None:
        field = page.field()
        if field is None:
            self._field = None
            return None
        if field is not self._field or field.text != self._text:
            self._revision += 1
            self._field, self._text = field, field.text
        label = page.heading or "Say something"
        return OpenField(self._revision, field.text, field.longest, label, field.keeps_case)
