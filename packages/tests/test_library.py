import itertools
import os
import pickle
import sys
import tempfile
import threading
import unittest
from unittest import mock

import pagegate

FIXABLE = "<script>const state = 'ready\";</script>"
WORKING = "<script>const state = 'ready';</script>"


class Library(unittest.TestCase):
    def test_the_browser_judges_one_page_or_many_and_is_then_gone(self):
        throws = "<p>Ready<script>const rows = JSON.parse('[]'); rows[0].total = 1;</script>"
        browser = {"no_sandbox": os.geteuid() == 0, "cdns": [], "timeout": "100s"}
        with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, TMPDIR=folder):
            result = pagegate.check(throws, level="browser", browser=browser)
            self.assertEqual(result.diagnostics[0]["code"], "BROWSER_UNCAUGHT_ERROR")
            self.assertEqual(os.listdir(folder), [])

            many = pagegate.fix_many([FIXABLE, throws] * 3, level="browser", browser=browser)
            self.assertEqual(next(many).page, WORKING)
            self.assertNotEqual(os.listdir(folder), [])
            self.assertEqual([it.ok for it in many], [False, True, False, True, False])
            self.assertEqual(os.listdir(folder), [])

    def test_a_wrong_argument_is_named(self):
        for arguments, error, name in [
            ({}, TypeError, "input"),
            ({"html": "", "reply": ""}, TypeError, "input"),
            ({"html": 1}, TypeError, "html"),
            ({"reply": ["a"]}, TypeError, "reply"),
            ({"files": ["a"]}, TypeError, "files"),
            ({"files": {"a.html": None}}, TypeError, 'files["a.html"]'),
            ({"files": {"../a.html": ""}}, ValueError, "files"),
            ({"files": {"a.html": ""}, "entry": "b.html"}, ValueError, "entry"),
            ({"html": "", "levl": "load"}, TypeError, "levl"),
            ({"html": "", "level": "all"}, ValueError, "level"),
            ({"html": "", "level": object()}, TypeError, "level"),
            ({"html": "", "browser": {"sandbox": False}}, ValueError, "browser.sandbox"),
            ({"html": "", "globals": "host"}, TypeError, "globals"),
            ({"html": "", "codes": {"NOPE": "off"}}, ValueError, "codes"),
            ({"html": "", "limits": {"max_files": -1}}, ValueError, "limits.max_files"),
            ({"html": "", "case_id": 7}, TypeError, "case_id"),
            ({"html": "", "labels": {"model": 7}}, TypeError, "labels.model"),
        ]:
            with self.subTest(arguments), self.assertRaises(error) as caught:
                pagegate.fix(**arguments)
            self.assertTrue(str(caught.exception).startswith(f"{name}: "), caught.exception)

    def test_an_option_that_holds_itself_is_an_error_and_no_crash(self):
        cycle = {}
        cycle["self"] = cycle
        with self.assertRaisesRegex(TypeError, "^labels"):
            pagegate.fix("", labels=cycle)

    def test_a_file_comes_back_in_its_own_type(self):
        self.assertEqual(pagegate.fix(FIXABLE.encode()).page, WORKING.encode())
        half_a_character = WORKING + "\ud83d"
        self.assertIs(pagegate.fix(half_a_character).page, half_a_character)

    def test_a_result_is_its_verdict_and_can_be_pickled(self):
        fixed, checked = pagegate.fix(FIXABLE), pagegate.check(FIXABLE)
        self.assertEqual((bool(fixed), bool(checked)), (True, False))
        self.assertEqual(pickle.loads(pickle.dumps(fixed)), fixed)

    def test_a_result_prints_its_faults_as_text_and_not_its_page(self):
        result = pagegate.check(files={"<b>\x1b.html": "<p>private</p><script>a b</script>"})
        self.assertIn("error <b>\\x1b.html:1:25: ", repr(result))
        self.assertIn("&lt;b&gt;", result._repr_html_())
        self.assertNotIn("private", repr(result) + result._repr_html_())

    def test_many_are_lazy_and_in_order(self):
        endless = (f"<p>{n}</p>{FIXABLE}" for n in itertools.count())
        pages = [it.page for it in itertools.islice(pagegate.fix_many(endless), 200)]
        self.assertEqual(pages, [f"<p>{n}</p>{WORKING}" for n in range(200)])

    def test_many_have_their_times_in_order(self):
        slow = "<script>" + "var a = [{b: 1}];" * 50_000 + "</script>"
        times = [it.record["at"] for it in pagegate.check_many([slow, WORKING])]
        self.assertEqual(times, sorted(times))

    def test_an_item_may_have_its_own_options(self):
        items = [WORKING, {"reply": "No.", "case_id": "own", "labels": {"b": "2"}}, None]
        results = pagegate.check_many(items, case_id="all", labels={"a": "1"})
        first, second = next(results).record, next(results).record
        self.assertEqual((first["caseId"], second["caseId"]), ("all", "own"))
        self.assertEqual(second["labels"], {"a": "1", "b": "2"})
        with self.assertRaisesRegex(TypeError, r"^items\[2\]"):
            next(results)
        with self.assertRaisesRegex(TypeError, "^items: "):
            pagegate.check_many(WORKING)
        with self.assertRaisesRegex(ValueError, "^level: "):
            pagegate.check_many([], level="all")

    def test_another_thread_runs_during_a_call(self):
        # With no forced switches, the other thread gets its turn only if the GIL is released.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        go, seen = threading.Event(), []
        other = threading.Thread(target=lambda: go.wait() and seen.append(True))
        other.start()
        go.set()
        page = "<script>" + "var a = [{b: 1}];" * 100_000 + "</script>"
        self.assertTrue(any(pagegate.check(page) and seen for _ in range(50)))

    def test_deep_nesting_on_a_small_stack_is_a_result(self):
        threading.stack_size(512 * 1024)
        self.addCleanup(threading.stack_size, 0)
        pages = [f"<script>{'[' * depth}{']' * depth}</script>" for depth in (3000, 900_000)]
        self.assertEqual([it.outcome for it in pagegate.check_many(pages)], ["clean", "blocked"])
