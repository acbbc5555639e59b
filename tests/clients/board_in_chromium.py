"""The page's board: entering moves, what it marks, and how it fits the screen."""

import unittest

from browser import LAPTOP, PHONE, BrowserTest, Tab
from playwright.sync_api import expect


def marked(tab: Tab, kind: str) -> list[str]:
    names = "(found) => found.map(({ dataset }) => dataset.square ?? dataset.name).sort()"
    return list(tab.find(f".board .{kind}").evaluate_all(names))


class Board(BrowserTest):
    def test_moves_are_clicked_dragged_and_typed_and_the_board_marks_them(self) -> None:
        tab = self.analyse()
        tab.touch("32")
        self.assertEqual((marked(tab, "chosen"), marked(tab, "target")), (["32"], ["27", "28"]))
        tab.touch("28")
        self.assertEqual((marked(tab, "moved"), marked(tab, "chosen")), (["28", "32"], []))
        tab.drag("19", "23")
        self.assertEqual(marked(tab, "forced"), ["28"])
        tab.touch("31")
        expect(tab.messages).to_contain_text("You have to capture")
        tab.press("2", "8", " ", "1", "9", "Enter")
        expect(tab.main_line).to_have_text(["32-28", "19-23", "28x19"])
        expect(tab.find("[aria-live]")).to_have_text("White 28 to 19, taking 23")
        expect(tab.messages).to_have_count(0)
        tab.press("ArrowLeft")
        expect(tab.current).to_have_text("19-23")
        tab.press("Home")
        tab.type_move("46-41")
        expect(tab.messages).to_contain_text("41 is occupied")
        tab.press("ArrowRight")
        expect(tab.messages).to_have_count(0)

    def test_a_capture_is_made_by_its_last_square_or_square_by_square(self) -> None:
        tab = self.analyse("W:W37:B1,32,23,14")
        tab.touch("37")
        self.assertEqual((marked(tab, "target"), marked(tab, "end")), (["28"], ["10"]))
        tab.touch("28 19")
        expect(tab.pieces("White man 19")).to_have_count(1)
        expect(tab.find(".piece.taken")).to_have_count(2)
        expect(tab.main_line).to_have_count(0)
        tab.touch("10")
        expect(tab.main_line).to_have_text(["37x28x19x10"])
        tab.click("Undo")
        # Long animations can be looked at on a machine of any speed.
        tab.page.context.new_cdp_session(tab.page).send(
            "Animation.setPlaybackRate", {"playbackRate": 0.001}
        )
        tab.touch("37 10")
        expect(tab.main_line).to_have_text(["37x28x19x10"])
        stops = "(piece) => piece.getAnimations()[0].effect.getKeyframes().length"
        self.assertEqual(tab.pieces("White").evaluate(stops), 4)
        delays = "(all) => all.map((victim) => victim.getAnimations()[0].effect.getTiming().delay)"
        first, second, third = tab.find(".victim").evaluate_all(delays)
        self.assertTrue(first < second < third)

    def test_captures_with_the_same_ends_are_never_guessed(self) -> None:
        tab = self.analyse("W:W27:B1,15,16,23,24", "english", **PHONE)
        for finish in (
            lambda: tab.page.touchscreen.tap(*tab.centre("20")),
            lambda: tab.messages.get_by_text("27x20x11").tap(),
        ):
            for square in "27", "11":
                tab.page.touchscreen.tap(*tab.centre(square))
            expect(tab.messages).to_contain_text("Several captures end there")
            expect(tab.main_line).to_have_count(0)
            finish()
            expect(tab.main_line).to_have_text(["27x20x11"])
            tab.press("Control+z")
            tab.page.evaluate("scrollTo(0, 0)")

    def test_a_capture_goes_round_either_way_and_ends_where_it_began(self) -> None:
        tab = self.analyse("W:W33:B1,18,19,28,29")
        for squares in "33 22 13 24 33", "33 24 13 22 33", "33 33":
            tab.touch(squares)
            expect(tab.pieces("Black")).to_have_count(1)
            tab.press("Control+z")

    def test_a_king_may_stop_on_any_square_between_two_victims(self) -> None:
        tab = self.analyse("W:WK46:B1,41,14,5")
        tab.touch("46")
        self.assertEqual(marked(tab, "target"), ["19", "23", "28", "32", "37"])
        tab.touch("23 10")
        expect(tab.main_line).to_have_text(["46x37x10"])

    def test_a_route_written_in_full_is_taken_though_a_longer_capture_passes_it(self) -> None:
        tab = self.analyse("W:WKa1:Bb2,d4,d6,f6,b6,b4", "russian")
        for enter in lambda: tab.type_move("a1xc3xe5xh8"), lambda: tab.touch("a1 c3 e5 h8"):
            enter()
            expect(tab.main_line).to_have_text(["a1xc3xe5xh8"])
            expect(tab.pieces("Black")).to_have_count(3)
            tab.click("Undo")

    def test_the_board_the_turn_and_a_message_are_in_view_together(self) -> None:
        for device in LAPTOP, PHONE:
            tab = self.open(**device)
            for screen in "Play", "Analyse":
                tab.click(screen)
                tab.type_move("46-41")
                for part in (
                    tab.find(".board"),
                    tab.status,
                    tab.messages,
                    *tab.find(".player").all(),
                ):
                    expect(part).to_be_in_viewport(ratio=0.99)
                width = tab.page.evaluate("document.documentElement.scrollWidth")
                self.assertEqual(width, device["viewport"]["width"])
                size = (
                    "(name) => parseFloat(getComputedStyle(name).fontSize) * name.getScreenCTM().a"
                )
                self.assertGreaterEqual(tab.find(".names text").first.evaluate(size), 10.5)

    def test_scrolling_a_phone_from_the_engines_lines_plays_no_move(self) -> None:
        tab = self.open("#variant=normal&fen=", **PHONE)
        box = tab.find(".engine li button").first.bounding_box()
        assert box
        screen = tab.page.context.new_cdp_session(tab.page)
        for kind, up in ("touchStart", 0), ("touchMove", 40), ("touchMove", 120), ("touchEnd", 0):
            points = [] if kind == "touchEnd" else [{"x": 200, "y": box["y"] + 5 - up}]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        tab.page.wait_for_function("() => scrollY > 0")
        expect(tab.main_line).to_have_count(0)


if __name__ == "__main__":
    unittest.main()
