"""Games against the engine on the page."""

import re
import unittest

from browser import BrowserTest, Site, Tab
from playwright.sync_api import expect

# No capture can come up in the first moves, whatever the engine plays.
QUIET = "W:W46,47,48,49,50:B1,2,3,4,5"


class Play(BrowserTest):
    def start_from(self, fen: str, *choices: str) -> Tab:
        tab = self.analyse(fen)
        tab.click("New game")
        tab.page.get_by_label("Start from the position").check()
        tab.choose(*choices)
        tab.click("Start the game")
        return tab

    def play(self, tab: Tab, *moves: str) -> None:
        for move in moves:
            plies = tab.main_line.count()
            tab.type_move(move)
            expect(tab.main_line).to_have_count(plies + 2)

    def test_a_game_is_set_up_hinted_resigned_and_played_again(self) -> None:
        tab = self.open()
        tab.click("New game")
        tab.choose("English checkers", "White", "2", "5+3")
        expect(tab.find("dialog .rules")).to_contain_text("8×8. Black opens")
        tab.page.get_by_label("Your name").fill("Zoë")
        tab.click("Start the game")
        expect(tab.main_line).to_have_count(1)
        expect(tab.find(".player").last).to_contain_text(re.compile(r"Zoë.*White.*12 men\d:\d\d"))
        expect(tab.find(".player").first).to_contain_text("Black, level 2")
        tab.click("Hint")
        expect(tab.find(".arrow")).to_have_count(1)
        self.play(tab, tab.messages.inner_text().strip().removeprefix("Try ").rstrip("."))
        expect(tab.find(".arrow")).to_have_count(0)
        tab.click("Resign", "Yes, resign")
        expect(tab.status).to_have_text("damengine won with Black White resigned.")
        saved = tab.exported()
        for part in 'White "Zoë"', 'Result "1-0"', 'Skill "2"', 'TimeControl "300+3"', "[%clk 0:0":
            self.assertIn(part, saved)
        self.assertRegex(saved, r'Date "\d{4}\.\d\d\.\d\d"')
        tab.click("Rematch")
        expect(tab.find(".player").last).to_contain_text(re.compile("Zoë.*Black"))
        expect(tab.status).to_have_text("Your move")
        tab.click("My games")
        expect(tab.find(".cards li")).to_contain_text(["English checkers · level 2"])

    def test_the_end_says_who_won_and_why_and_leads_to_a_review(self) -> None:
        tab = self.start_from("W:W28:B23")
        tab.touch("28 19")
        expect(tab.status).to_have_text("You won with White Black has no pieces left.")
        self.assertRegex(tab.exported(), r'Result "2-0".* 28x19')
        tab.click("Review")
        expect(tab.find(".performances")).to_be_visible()

    def test_the_keyboard_alone_starts_plays_and_ends_a_game(self) -> None:
        tab = self.open()
        tab.press("n", "ArrowRight", "ArrowRight", "Enter")
        expect(tab.find(".facts")).to_contain_text("Frysk!")
        for _ in range(2):
            tab.press("t", *"46-41", "Enter")
            expect(tab.main_line).to_have_count(2)
            expect(tab.find("[aria-live]")).to_contain_text(re.compile(r"^Black \d to \d+$"))
            tab.press("Escape")
        tab.press("r")
        expect(tab.button("Yes, resign")).to_be_focused()
        tab.press("Enter")
        expect(tab.page.get_by_role("status")).to_contain_text("White resigned")

    def test_a_draw_is_declined_in_a_lost_game_and_agreed_in_a_drawn_one(self) -> None:
        tab = self.start_from("W:W46,47:B1,2,3,4,5,6,7,8,9,10")
        self.play(tab, "46-41")
        tab.click("Offer a draw")
        expect(tab.messages).to_contain_text("damengine declines the draw")
        tab = self.start_from("W:WK50:BK5")
        self.play(tab, "50-45")
        tab.click("Offer a draw")
        expect(tab.status).to_contain_text("A draw was agreed")
        self.assertIn('Result "1-1"', tab.exported())

    def test_the_clock_outlives_a_reload_and_its_flag_ends_the_game(self) -> None:
        tab = self.start_from(QUIET, "5+3")
        tab.page.clock.install()
        self.play(tab, "46-41")
        tab.page.clock.fast_forward("02:00")
        expect(tab.find(".time.running")).to_contain_text("2:")
        tab.reload()
        expect(tab.find(".time.running")).to_contain_text("2:")
        tab.page.clock.fast_forward("03:00")
        expect(tab.status).to_contain_text("White ran out of time")

    def test_looking_back_and_taking_back_delete_nothing(self) -> None:
        tab = self.start_from(QUIET)
        self.play(tab, "46-41", "47-42", "48-43")
        played = tab.main_line.all_text_contents()
        tab.main_line.nth(1).click()
        tab.touch("50 45")
        tab.type_move("50-45")
        expect(tab.messages).to_contain_text("This is an earlier position")
        expect(tab.main_line).to_have_text(played)
        tab.click("Take back")
        expect(tab.main_line).to_have_text(played[:4])
        self.play(tab, "50-45")
        self.assertIn(f"3. 50-45 ( 3. 48-43 {played[5]} )", tab.exported())
        tab.click("Take back", "Resign", "Yes, resign")
        tab.reload()
        tab.click("Analyse")
        expect(tab.main_line).to_have_text(played[:4])
        expect(tab.variations).to_contain_text(["50-45", "48-43"])

    def test_analysing_and_going_back_to_play_keeps_the_game_and_the_sides(self) -> None:
        tab = self.start_from(QUIET)
        self.play(tab, "46-41", "47-42")
        played = tab.main_line.all_text_contents()
        tab.click("Analyse")
        tab.type_move("50-45")
        tab.main_line.first.click()
        expect(tab.button("Delete from this move")).to_be_disabled()
        tab.click("Play")
        expect(tab.status).to_have_text("Your move")
        expect(tab.find(".player").last).to_contain_text(re.compile("Player.*White"))
        expect(tab.main_line).to_have_text(played)
        self.play(tab, "48-43")
        self.assertRegex(tab.exported(), r"3\. 50-45 \) 3\. 48-43")

    def test_only_new_game_starts_a_game_and_the_one_before_is_kept(self) -> None:
        tab = self.open()
        self.play(tab, "32-28")
        played = tab.main_line.all_text_contents()
        tab.click("New game")
        tab.choose("Black", "Russian")
        tab.click("Cancel")
        expect(tab.main_line).to_have_text(played)
        tab.click("New game")
        tab.choose("Black")
        tab.click("Start the game")
        expect(tab.main_line).to_have_count(1)
        tab.click("My games")
        tab.page.get_by_text("Player – damengine").click()
        expect(tab.main_line).to_have_text(played)
        expect(tab.status).to_contain_text("Your move")

    def test_house_rules_are_controls_and_are_named_in_the_pdn(self) -> None:
        tab = self.open()
        tab.click("New game")
        tab.page.click("summary")
        tab.page.get_by_label("The rows of men").select_option("2")
        tab.page.get_by_label("How far kings reach").select_option(label="One step")
        hill = tab.find(".house-rules input").last
        hill.fill("99")
        hill.blur()
        expect(tab.messages).to_contain_text("no square '99'")
        tab.click("Start the game")
        expect(tab.pieces("White")).to_have_count(10)
        self.play(tab, "41-36")
        tab.reload()
        self.assertIn('[Rules "men-rows=2 kings=short"]', tab.exported())

    def test_a_net_that_fails_to_download_is_reported_and_can_be_tried_again(self) -> None:
        self.addCleanup(setattr, Site, "missing", ())
        Site.missing = ("normal.net.z",)
        tab = self.open()
        tab.type_move("32-28")
        expect(tab.messages).to_contain_text("could not be downloaded")
        expect(tab.status).to_have_text("damengine cannot move")
        Site.missing = ()
        tab.click("Try again")
        expect(tab.main_line).to_have_count(2)
        expect(tab.messages).to_have_count(0)


if __name__ == "__main__":
    unittest.main()
