"""A player's hands on the page. Controls are found by their `data-key`, which is the same in any language."""

from playwright.sync_api import expect

expect.set_options(timeout=30_000)


class Player:
    def __init__(self, page, home):
        self.page, self.home, self.faults = page, home, []
        page.on("pageerror", lambda error: self.faults.append(f"{error}\n{error.stack}"))
        page.on("console", self._hear)
        page.on("request", lambda sent: sent.url.startswith(home) or self.faults.append(sent.url))
        page.goto(home)

    def _hear(self, message):
        # The browser logs each refusal and each dropped request, which some tests bring about.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.faults.append(message.text)

    def control(self, key):
        return self.page.locator(f'[data-key="{key}"]').last

    def click(self, *keys):
        for key in keys:
            self.control(key).click()

    def find(self, selector):
        return self.page.locator(selector)

    def begin(self, seed=1, difficulty="normal"):
        self.click("new", f"difficulty-{difficulty}")
        self.find("#seed").fill(str(seed))
        self.click("begin")
        self.reach(1)

    def resume(self, game, screen="game"):
        self.page.goto(f"{self.home}#/{screen}/{game.id}")
        self.find(".ending" if screen == "ending" else ".table").wait_for()

    def reach(self, day):
        self.find(f'.table[data-day="{day}"]').wait_for()

    def make(self, *keys):
        """In a parley, it asks the question that Wick has lit, or else gives the first tip."""
        self.click(*keys)
        self.find('[data-key="sign"]:visible, [data-key="pitch-0"]').first.wait_for()
        if self.find(".parley").count():
            self.say("ask-0" if self.find(".parley .lit").count() else "pitch-0")
            self.click("leave")
        else:
            self.reading()
            self.click("sign")
        expect(self.find(".slip")).to_be_hidden()

    def reading(self):
        """Waits until the typed words have been read, and returns what the page says of them."""
        expect(self.find('.hearing[aria-busy="true"]')).to_have_count(0)
        return " ".join(self.find(".hearing:visible").all_inner_texts())

    def say(self, key="say"):
        """Returns the answer, with what the creature made of the words."""
        answers = self.find(".transcript .theirs:not(.writing)")
        before = answers.count()
        self.reading()
        self.click(key)
        expect(answers).to_have_count(before + 1)
        return answers.last.inner_text()

    def end_day(self):
        """Returns the evening's words."""
        self.click("end-day")
        self.control("onward").wait_for(timeout=120_000)
        words = self.find(".evening").inner_text()
        self.click("onward")
        expect(self.find(".evening")).to_have_count(0)
        return words
