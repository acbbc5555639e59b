"""Analysing on the page."""

import re
import unittest

from browser import BrowserTest
from playwright.sync_api import expect

TRAP = '[White "Ann"] [Black "Bob"] [GameType "20"] 1. 32-28 18-23 2. 37-32 {Mine} 23-29 0-2'


class Analysis(BrowserTest):
    def test_the_lines_the_arrow_and_the_bar_follow_the_board_and_the_switch(self) -> None:
        tab = self.open()
        tab.paste("1. 32-28 18-23 2. 37-32 *")
        tab.press("End")
        best = tab.find(".engine li").first
        expect(best).to_contain_text(re.compile(r"-\d\S+ 2\.\.\. 23-29 3\. 34x23"))
        expect(tab.find(".arrow")).to_have_count(1)
        expect(tab.find(".bar")).to_have_attribute("aria-label", re.compile(r" 1?\d% "))
        best.get_by_text("34x23").click()
        expect(tab.current).to_have_text("3. 34x23")
        tab.page.get_by_role("switch").click()
        expect(tab.find(".arrow, .engine li")).to_have_count(0)
        tab.press("l")
        tab.paste("W:WK4,K16,K49:BK46")
        expect(best).to_contain_text("Proven draw")

    def test_lines_comments_and_marks_are_edited_and_undone(self) -> None:
        tab = self.analyse()
        tab.type_move("1. 32-28 18-23")
        tab.press("ArrowLeft")
        tab.type_move("19-23 2. 28x19")
        tab.press("ArrowLeft", "ArrowUp")
        expect(tab.current).to_have_text("18-23")
        tab.press("ArrowDown", "c")
        tab.page.keyboard.type("A <b>fine</b> try")
        tab.press("Escape")
        tab.click("Mark as interesting", "Promote the variation")
        edited = "1. 32-28 19-23!? {A <b>fine</b> try} ( 1... 18-23 ) 2. 28x19 *"
        self.assertIn(edited, tab.exported())
        expect(tab.find("b")).to_have_count(0)
        tab.press("Delete")
        expect(tab.main_line).to_have_text(["32-28", "18-23"])
        tab.press(*4 * ["Control+z"])
        self.assertIn("1. 32-28 18-23 ( 1... 19-23 2. 28x19 ) *", tab.exported())
        tab.press(*3 * ["Control+y"])
        tab.reload()
        self.assertIn(edited, tab.exported())
        expect(tab.current).to_have_text("19-23!?")

    def test_each_comment_of_a_move_is_edited_in_its_place(self) -> None:
        tab = self.analyse()
        tab.paste("1. 32-28 $14 {[%clk 0:09:58] Or} (1. 33-28) {or} (1. 31-27) *")
        tab.press("End", "c")
        tab.find(".comments textarea").first.fill("")
        tab.find(".comments textarea").first.fill("Else\n\nmaybe")
        tab.click("Mark as good")
        tab.reload()
        expect(tab.main_line).to_have_text(["32-28! +="])
        expect(tab.find(".moves .clock")).to_have_text("09:58")
        self.assertEqual(tab.comments.all_inner_texts(), ["Else\n\nmaybe", "or"])

    def test_moves_after_the_last_of_a_loaded_game_leave_it_and_its_result_alone(self) -> None:
        tab = self.analyse()
        tab.paste('[Result "1-1"] [FEN "W:W33:B23"] 1. 33-28 1-1')
        for _ in range(2):
            tab.press("End")
            tab.touch("23 32")
        expect(tab.status).to_contain_text("Black wins")
        self.assertRegex(tab.exported(), r'Result "1-1".*\] 1\. 33-28 \( 1\. 33-28 23x32 \) \*$')

    def test_pasted_moves_are_read_as_books_print_them(self) -> None:
        tab = self.analyse()
        tab.paste("1. 32-28 (19-23) 2. 28x19 (14x23)")
        expect(tab.main_line).to_have_text(["32-28", "19-23", "28x19", "14x23"])
        tab.press("End")
        tab.type_move("3) 37-32, 10-14")
        tab.click("Make it the main line")
        expect(tab.main_line).to_have_count(6)
        expect(tab.variations).to_have_count(0)

    def test_a_review_sums_up_the_players_and_lets_the_user_try_again(self) -> None:
        tab = self.analyse()
        tab.paste(TRAP)
        tab.review()
        tab.reload()
        expect(tab.find(".performances tr").nth(1)).to_have_text(re.compile(r"Ann\d+%01"))
        expect(tab.find(".graph circle")).to_have_count(1)
        better, saved = tab.find(".better .text").first.inner_text(), tab.exported()
        tab.click("Try again at White's mistake")
        practice = tab.find(".practice")
        expect(tab.find(".moves, .engine")).to_have_count(0)
        for move, verdict in ("37-32", "the move of the game"), ("31-27", "not good enough"):
            tab.type_move(move)
            expect(practice).to_contain_text(verdict)
            tab.click("Try again")
        tab.type_move(better)
        expect(practice).to_contain_text("Right!")
        tab.click("Next", "Back to the review")
        self.assertEqual(tab.exported(), saved)

    def test_reviewing_again_keeps_added_moves_and_leaves_comments_alone(self) -> None:
        tab = self.analyse()
        tab.paste(TRAP)
        tab.review()
        tab.find(".better .move").last.click()
        tab.type_move(tab.legal()[0])
        tab.press("Home")
        tab.type_move("35-30")
        lines, saved = tab.variations.all_text_contents(), tab.exported()
        for reopen in lambda: None, lambda: tab.paste(saved):
            reopen()
            tab.review()
            expect(tab.variations).to_have_text(lines)
            expect(tab.comments).to_have_text(["Mine"])
            again = tab.exported()
            self.assertEqual((again.count("{Mine}"), again.count("%eval")), (1, 4))

    def test_the_book_lists_its_moves_and_plays_them(self) -> None:
        tab = self.analyse()
        tab.tab("Book")
        tab.button(re.compile(r"32-28 ?[+-]0\.\d\d")).click()
        expect(tab.main_line).to_have_text(["32-28"])
        expect(tab.button(re.compile("^19-23"))).to_be_visible()

    def test_a_game_with_a_bad_move_loads_up_to_it_and_says_which(self) -> None:
        tab = self.analyse()
        for bad, named in ("28-17", "'28-17'"), ("28x1q9", "'q9'"):
            tab.paste(f'[GameType "20"] 1. 32-28 19-23 2. {bad} 14x23 *')
            expect(tab.main_line).to_have_text(["32-28", "19-23"])
            tab.press("End")
            tab.type_move("28x19")
            tab.reload()
            expect(tab.find(".side")).to_contain_text(named)
            expect(tab.current).to_contain_text("28x19")

    def test_text_that_is_no_game_is_refused_in_the_dialogue_and_names_no_flag(self) -> None:
        tab = self.analyse()
        tab.click("Import")
        for text, cause in (
            ("W:W99:B1", "'99'"),
            ('[Variant "Malaysian"] *', "'Malaysian' is not one"),
        ):
            tab.page.fill("dialog textarea", text)
            expect(tab.messages).to_have_count(0)
            tab.click("Open the text")
            expect(tab.messages).to_contain_text(cause)
            expect(tab.messages).not_to_contain_text("--")

    def test_a_position_is_set_up_from_the_palette_and_has_a_link(self) -> None:
        tab = self.analyse()
        tab.click("Editor", "Clear the board")
        tab.touch("28 3")
        expect(tab.messages).to_contain_text("would have been crowned")
        expect(tab.button("Analyse it")).to_be_disabled()
        tab.touch("3")
        tab.choose("Black king", "Black")
        tab.touch("23")
        tab.reload()
        tab.click("Analyse it")
        other = self.open("#" + tab.exported("Link to this position").split("#")[1])
        self.assertEqual(other.exported("FEN"), "B:W28:BK23")
        tab.click("My games")
        expect(tab.find(".cards li")).to_contain_text(["A position"])


if __name__ == "__main__":
    unittest.main()
