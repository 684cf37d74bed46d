"""A participant's page, as a person uses it."""

from playwright.sync_api import expect

from support import ROOT, missing

LAPTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
SMALL_PHONE = {**PHONE, "viewport": {"width": 320, "height": 520}}
PHONE_ON_ITS_SIDE = {**PHONE, "viewport": {"width": 667, "height": 340}}

_AXE = ROOT / "node_modules/axe-core/axe.min.js"


class Tab:
    def __init__(self, page):
        self.page = page
        self.faults = []
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda line: "Content Security" in line.text and self.faults.append(line.text))

    def join(self):
        self.page.get_by_role("button").first.click()
        return self

    def option(self, name):
        return self.page.get_by_role("button", name=name)

    def choose(self, name):
        self.option(name).click()

    def type(self, label, text):
        self.page.get_by_label(label).and_(self.page.locator("input, textarea")).fill(text)

    def log_in(self, server):
        self.type("Admin token", server.admin_token)
        self.choose("Open the monitor")
        return self

    def confirm(self, verb):
        self.page.get_by_role("dialog").get_by_role("button", name=verb).click()

    def sees(self, text, within="body"):
        expect(self.page.locator(within)).to_contain_text(text)

    def has_saved(self, name):
        expect(self.option(name)).to_have_attribute("aria-pressed", "true")
        self.sees("Saved", ".status")

    def accessibility_findings(self):
        if not _AXE.exists():
            missing("axe-core (npm ci)")
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(_AXE.read_text(encoding="utf-8"))
        violations = self.page.evaluate(
            "async () => (await axe.run({resultTypes: ['violations']})).violations"
        )
        return [(found["id"], found["nodes"][0]["html"]) for found in violations]

    def layout_faults(self):
        """Find scrolling, and anything of the game that is out of sight, covered or too small to touch."""
        return self.page.evaluate("""async () => {
            await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
            const faults = [];
            for (const box of document.querySelectorAll("html, .matrix, .last, .turn")) {
                if (box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1)
                    faults.push(`${box.className || "page"} scrolls`);
            }
            for (const part of document.querySelectorAll(".option, .timer:not([hidden]), .amount, .status, .hand, h1")) {
                const { left, top, right, bottom, width, height } = part.getBoundingClientRect();
                const inSight = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
                const onTop = part.contains(document.elementFromPoint(left + width / 2, top + height / 2));
                const touchable = !part.matches(".option") || Math.min(width, height) >= 44;
                if (!inSight || !onTop || !touchable) faults.push(part.outerHTML.slice(0, 80));
            }
            return faults;
        }""")
