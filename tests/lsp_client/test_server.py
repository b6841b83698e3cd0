"""`flang lsp` as an editor sees it. tests/integration/lsp.rs runs these."""

import sys
import tempfile
import unittest
from functools import partial
from pathlib import Path
from urllib.parse import unquote, urlparse

from editor import EVERYTHING, Editor, until
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

CAP = """\
module «Cap»

// Never above *ten*.
total function «Cap»
  accepts n: nat
  returns nat
  ensures «capped» result is at most 10
  if n is greater than 10 then 10 else n
"""
USER = """\
module «User»
  uses «Cap»

total function «Small»
  accepts n: nat
  returns nat
  ensures «small» result is at most 10
  «Cap» of n
"""
ORDERS = """\
модуль «Заказы»
  использует «Списки»

объект «Счёт»
  сумма: строка

объект «Заказ»
  сумма: число

тип «Статус»
  вариант «Новый»
  вариант «Оплачен» содержит чек: строка

тотальная функция «Итог 🙂»
  принимает заказ: «Заказ», статус: «Статус»
  возвращает число
  пусть скидка равно (длина "🙂🙂") плюс заказа.сумма
  разбор статуса
    случай вариант «Новый» то скидка
    случай вариант «Оплачен» с чек как номер то «Длина» от [номер]
"""
OPEN = "\nproposition «hidden»\n  for all s: string\n  claim (hash256 s) is not equal to s\n"
# At a high effort these far outlast the editor's patience, so only cancellation ends them in time.
ENDLESS = "".join(
    f"\nproposition «cubes {n}»\n"
    "  for all x: big integer and y: big integer and z: big integer\n"
    "  claim (x times x times x plus y times y times y plus z times z times z)"
    f" is not equal to {9000 * n + 33}\n"
    for n in range(30)
)


def solvers(editor: Editor) -> list[Path]:
    def is_child(process: Path) -> bool:
        try:
            return f"PPid:\t{editor.process.pid}\n" in (process / "status").read_text()
        except OSError:
            return False

    return [process for process in Path("/proc").glob("[0-9]*") if is_child(process)]


class ServerTest(unittest.IsolatedAsyncioTestCase):
    def setUp(self) -> None:
        directory = tempfile.TemporaryDirectory(prefix="правила 100% ")
        self.addCleanup(directory.cleanup)
        self.root = Path(directory.name)

    async def start(
        self, encoding: str | None = None, refreshes: bool = False, effort: int = 1
    ) -> Editor:
        editor = Editor()
        await editor.start(self.root, encoding, refreshes, effort)
        self.addAsyncCleanup(editor.stop)
        return editor

    def uri(self, name: str) -> str:
        return (self.root / name).as_uri()

    async def test_columns_count_the_agreed_units(self) -> None:
        text = '\ufeffфункция «🙂» возвращает число \r\n  (длина "я🙂") плюс ошибка\r\n'
        for encoding in [None, "utf-8", "utf-32"]:
            editor = await self.start(encoding)
            uri = editor.open(self.uri("ф.flang"), text)
            await editor.hints(uri)
            (error,) = editor.diagnostics(uri)
            ends = [editor.position(text, it) for it in ["|ошибка", "ошибка|"]]
            self.assertEqual(error.code, "FLANG_UNKNOWN_NAME")
            self.assertEqual(error.range, lsp.Range(*ends))
            name = await editor.definition(uri, "«🙂|»")
            self.assertEqual(name.range.start, editor.position(text, "|«🙂»"))

    async def test_each_promise_gets_its_verdict(self) -> None:
        editor = await self.start()
        false = "\nproposition «odd»\n  for all n: u8\n  claim n is not equal to 7\n"
        uri = editor.open("untitled:Untitled-1", CAP + false + OPEN)
        proved, violated, unproved = await editor.hints(uri)
        self.assertEqual([proved, unproved], ["6: ✓ proved", "13: ? not proved"])
        self.assertRegex(violated, "^9: ✗ violated: n = .*7")
        shown = [(it.range.start.line, it.severity) for it in editor.diagnostics(uri)]
        self.assertEqual(shown, [(9, 1), (13, 2)])

    async def test_a_rename_reaches_the_files_that_are_not_open(self) -> None:
        editor = await self.start()
        (self.root / "user.flang").write_text(USER)
        (self.root / "namesake.flang").write_text(CAP.replace("module «Cap»", ""))
        (self.root / "cap.flang").write_text(CAP)
        cap, user = editor.open(self.uri("cap.flang"), CAP), self.uri("user.flang")
        found = await editor.references(cap, "function «C|ap»")
        self.assertEqual([(unquote(it), n) for it, n in found], [(unquote(user), 7)])
        texts = await editor.renamed(cap, "function «C|ap»", "At most ten")
        self.assertCountEqual(
            texts.values(),
            [
                CAP.replace("function «Cap»", "function «At most ten»"),
                USER.replace("«Cap» of", "«At most ten» of"),
            ],
        )
        with self.assertRaisesRegex(JsonRpcException, "user.flang would get an error"):
            await editor.renamed(cap, "function «C|ap»", "Small")

    async def test_a_rename_follows_meaning_and_never_changes_it(self) -> None:
        editor = await self.start()
        uri = editor.open(self.uri("заказы.flang"), ORDERS)
        for marked, name, changes in [
            ("зака|за.", "счёт", {"заказ:": "счёт:", "заказа.": "счёт."}),
            (".су|мма", "итог", {"сумма: число": "итог: число", ".сумма": ".итог"}),
            ("пусть ски|дка", "если", {"скидка": "«если»"}),
        ]:
            expected = ORDERS
            for old, new in changes.items():
                expected = expected.replace(old, new)
            self.assertEqual(await editor.renamed(uri, marked, name), {uri: expected})
        with self.assertRaisesRegex(JsonRpcException, "не переименовано"):
            await editor.renamed(uri, "«Дли|на»", "Размер")
        hiding = "function «F» accepts a: nat returns nat\n  let b equals 1\n  a\n"
        uri = editor.open("untitled:hiding", hiding)
        with self.assertRaisesRegex(JsonRpcException, "mean something else"):
            await editor.renamed(uri, "let |b", "a")

    async def test_a_rename_reaches_captures_and_shared_fields(self) -> None:
        editor = await self.start()
        text = (
            "type «T»\n  variant «A» contains size: nat\n  variant «B» contains size: nat\n"
            "function «F» accepts low: nat, t: «T» returns nat\n  low\n"
            "function «G» returns «T» -> nat\n  function «F» with low equal to 1\n"
        )
        uri = editor.open("untitled:a", text)
        for marked, old in [("«B» contains |size", "size"), ("accepts |low", "low")]:
            renamed = await editor.renamed(uri, marked, "other")
            self.assertEqual(renamed, {uri: text.replace(old, "other")})

    async def test_a_rename_keeps_exports_and_unjudged_parts_whole(self) -> None:
        editor = await self.start()
        function = "function «A» returns nat\n  1\n"
        for why, text in {
            "export": f"module «M»\nexports «A»\nobject «A»\n  n: nat\n{function}",
            "not judged": f"{function}process «P»\n  starts with «A»\n",
        }.items():
            uri = editor.open(f"untitled:{len(why)}", text)
            with self.assertRaisesRegex(JsonRpcException, why):
                await editor.renamed(uri, "function «|A»", "B")

    async def test_only_the_kinds_that_are_asked_for_are_offered(self) -> None:
        editor = await self.start()
        uri = editor.open(
            "untitled:a",
            CAP.replace("n: nat", "n: number").replace("returns nat", "returns number"),
        )
        await editor.hints(uri)
        kinds = [["quickfix"], ["source.organizeImports", "quickfix.other"]]
        offered = [await editor.fixes(uri, EVERYTHING, only) for only in kinds]
        self.assertEqual(list(map(bool, offered)), [True, False])

    async def test_burxt_gets_verdicts_and_diagnostics(self) -> None:
        editor = await self.start()
        text = "function f(n: Int [>= 0, <= 5]) -> Int\n    ensures result < 5\n{ return n; }\n"
        for uri in [self.uri("f.bx"), "untitled:Untitled-2"]:
            editor.open(uri, text, "burxt")
            self.assertIn("1: ✗ violated: n = 5", (await editor.hints(uri))[0])
            editor.retype(uri, text.replace("return n", "return true"))
            self.assertEqual(await editor.hints(uri), [])
            self.assertEqual(
                [it.range.start.line for it in editor.diagnostics(uri)], [2]
            )

    async def test_an_importer_follows_buffers_and_then_the_disk(self) -> None:
        editor = await self.start()
        user = editor.open(self.uri("user.flang"), USER)
        await editor.hints(user)
        (missing,) = editor.diagnostics(user)
        self.assertEqual(
            (missing.code, missing.range.start.line), ("FLANG_IMPORT_NOT_FOUND", 1)
        )

        cap = editor.open(self.uri("предел.flang"), CAP)
        self.assertEqual(await editor.hints(user), ["6: ✓ proved"])
        self.assertEqual((await editor.definition(user, "«C|ap» of")).uri, cap)
        self.assertEqual((await editor.definition(user, "uses «C|ap»")).uri, cap)
        editor.retype(cap, CAP.replace("else n", "else m"))
        self.assertEqual(await editor.hints(user), [])
        (error,) = editor.diagnostics(user)
        (cause,) = error.related_information or []
        self.assertEqual((error.range.start.line, cause.location.uri), (1, cap))

        (self.root / "предел.flang").write_text(CAP, encoding="utf-8")
        editor.close(cap)
        self.assertEqual(await editor.hints(user), ["6: ✓ proved"])
        self.assertEqual((await editor.definition(user, "«C|ap» of")).uri, cap)
        (self.root / "предел.flang").write_text(
            CAP.replace("10", "11"), encoding="utf-8"
        )
        await until(
            lambda: any(it.code == "FLANG_PROPERTY" for it in editor.diagnostics(user))
        )

    async def test_an_edit_drops_the_verdicts_and_cancels_the_proof(self) -> None:
        editor = await self.start(refreshes=True, effort=1000)
        uri = editor.open(self.uri("cap.flang"), CAP)
        await until(lambda: editor.proof_endings)
        self.assertEqual(await editor.hints(uri), ["6: ✓ proved"])

        editor.retype(uri, CAP.replace("then 10", "then 11") + ENDLESS)
        self.assertEqual(await editor.hints(uri), [])
        if sys.platform == "linux":
            await until(lambda: solvers(editor))
        self.assertNotIn("proved", await editor.hover(uri, "function «C|ap»"))

        editor.retype(uri, "\n" + CAP)
        await until(lambda: editor.proof_endings.count("done") == 2)
        self.assertEqual(await editor.hints(uri), ["7: ✓ proved"])
        self.assertEqual(
            [it.diagnostics for it in editor.published if it.diagnostics], []
        )
        self.assertGreaterEqual(editor.refreshes, 5)
        if sys.platform == "linux":
            self.assertEqual(editor.proof_endings, ["done", "cancelled", "done"])

    @unittest.skipUnless(sys.platform == "linux", "it reads /proc")
    async def test_no_solver_outlives_the_server(self) -> None:
        for is_polite in [True, False]:
            editor = await self.start(effort=1000)
            editor.open(self.uri("endless.flang"), ENDLESS)
            await until(partial(solvers, editor))
            running = solvers(editor)
            if is_polite:
                await editor.stop()
            else:
                assert editor.process.stdin
                editor.process.stdin.close()
                self.assertEqual(await editor.process.wait(), 1)
            self.assertEqual([it for it in running if it.exists()], [])

    async def test_every_quick_fix_makes_its_claim_proved(self) -> None:
        text = (
            "тотальная функция «Остаток 🙂» принимает сумма: нат, плата: нат возвращает целое\r\n"
            "  обеспечивает «без долга 🙂» результат не меньше 0\r\n"
            "  сумма минус плата\r\n"
            "утверждение «порядок»\r\n"
            "  для всех «🙂»: число\r\n"
            "  утверждаем «🙂» не больше «🙂»\r\n"
        )
        editor = await self.start()
        for claim in [0, 1]:
            uri = editor.open(self.uri(f"долг{claim}.flang"), text)
            self.assertIn("✗ нарушено", (await editor.hints(uri))[claim])
            fixes = await editor.fixes(uri, editor.diagnostics(uri)[claim].range)
            self.assertTrue(fixes)
            for fix in fixes:
                assert fix.edit and fix.edit.document_changes
                (change,) = fix.edit.document_changes
                assert isinstance(change, lsp.TextDocumentEdit)
                self.assertEqual(change.text_document.version, 1)
                editor.retype(uri, text)
                for edit in reversed(change.edits):
                    assert isinstance(edit, lsp.TextEdit)
                    editor.apply(uri, edit)
                self.assertIn("✓ доказано", (await editor.hints(uri))[claim])
                self.assertNotRegex(editor.documents[uri].source, "[^\r]\n")
            editor.retype(uri, text + "функция")
            self.assertEqual(await editor.fixes(uri, EVERYTHING), [])

    async def test_hover_gives_contracts_verdicts_comments_and_types(self) -> None:
        editor = await self.start()
        editor.open(self.uri("cap.flang"), CAP)
        user = editor.open(self.uri("user.flang"), USER)
        await editor.hints(user)
        code, comment, verdict = (await editor.hover(user, "«C|ap» of")).split("\n\n")
        self.assertEqual(
            code,
            "```flang\ntotal function «Cap»\n  accepts n: nat returns nat\n"
            "  ensures «capped» result is at most 10\n```",
        )
        self.assertEqual(comment, r"Never above \*ten\*.")
        self.assertIn("✓ postcondition «capped» of function «Cap» — proved", verdict)
        self.assertIn("«small»", await editor.hover(user, "ens|ures"))
        self.assertIn("result: nat", await editor.hover(user, "res|ult"))
        orders = editor.open(self.uri("заказы.flang"), ORDERS)
        for marked, wanted in [
            ("зака|за.", "заказ: «Заказ»"),
            ("то ски|дка", "скидка: число"),
            ("как но|мер", "номер: строка"),
            ("заказа.су|мма", "сумма: число"),
            ("случай вариант «Но|вый»", "вариант «Оплачен» содержит чек: строка"),
        ]:
            self.assertIn(wanted, await editor.hover(orders, marked))

    async def test_the_library_is_shown_in_the_language_of_the_file(self) -> None:
        editor = await self.start()
        english = (
            "uses «Optional»\nfunction «F» accepts xs: list nat returns «Maybe» of nat\n"
            "  if empty xs then variant «None» else «Первый элемент» of xs\n"
        )
        uri = editor.open(self.uri("english.flang"), english)
        for marked, wanted in [
            ("«Первый| элемент»", "accepts items: list «A» returns «Maybe» of «A»"),
            (
                "«Первый| элемент»",
                "ensures «none only for the empty list» («Has value» of result)",
            ),
            ("«No|ne»", "variant «Some» contains value: «A»"),
            ("«Opt|ional»", "A value that may be missing"),
        ]:
            card = await editor.hover(uri, marked)
            self.assertIn(wanted, card)
            self.assertNotRegex(card, "[а-яА-Я]")
        offered = (await editor.completions(uri, "else «Пер|")).keys()
        self.assertLessEqual({"«First»", "«Some»", "«Maybe»"}, offered)
        self.assertNotRegex(" ".join(offered), "[а-яА-Я]")

        russian = (
            "использует «Optional»\nфункция «Ф» принимает л: список нат возвращает нат\n"
            "  «First or» от л и 0\n"
        )
        uri = editor.open(self.uri("русский.flang"), russian)
        card = await editor.hover(uri, "«Fir|st or»")
        self.assertIn("тотальная функция «Первый элемент или запасное»", card)
        self.assertIn(
            "не (пусто элементы) влечёт результат равен (голова элементы)", card
        )
        self.assertIn("Первый элемент; в пустом списке запасное.", card)
        offered = (await editor.completions(uri, "«Fir|st or»")).keys()
        self.assertLessEqual({"«Первый элемент»", "«Есть»"}, offered)
        self.assertNotIn("«First»", offered)

    async def test_a_name_leads_to_its_declaration(self) -> None:
        editor = await self.start()
        uri = editor.open(self.uri("заказы.flang"), ORDERS)
        for use, declared in [
            ("зака|за.", "принимает |заказ"),
            ("разбор |статуса", ", |статус:"),
            ("то скидка|", "пусть |скидка"),
            ("[но|мер]", "как |номер"),
            ("заказа.су|мма", "|сумма: число"),
            ("заказ: «За|каз»", "объект |«Заказ»"),
            ("случай вариант «Но|вый»", "вариант |«Новый»"),
        ]:
            found = await editor.definition(uri, use)
            self.assertEqual(
                (found.uri, found.range.start), (uri, editor.position(ORDERS, declared))
            )
        editor.retype(uri, ORDERS.replace("[номер]", "[номер"))
        found = await editor.definition(uri, "«Дл|ина» от")
        library = Path(unquote(urlparse(found.uri).path))
        line = library.read_text(encoding="utf-8").split("\n")[found.range.start.line]
        self.assertTrue(line[found.range.start.character :].startswith("«Длина»"), line)
        await editor.stop()
        self.assertFalse(library.exists())

    async def test_loops_and_classes_are_followed_as_written(self) -> None:
        text = (
            "class «Account»\n  balance: big integer\n"
            "  method «Add» accepts amount: big integer\n"
            "    balance becomes balance plus amount\n"
            "total function «Position» accepts names: list string, wanted: string"
            " returns big integer\n"
            "  loop «Scan»\n    for each name: string in names\n"
            "    keep place: big integer equal to 1\n    at the end 0\n"
            "    if name equals wanted then place else continue: place becomes place plus 1\n"
            "total function «Gift» accepts a: «Account» returns «Account»\n"
            "  «Account: Add» of a and 1\n"
        )
        editor = await self.start()
        uri = editor.open(self.uri("sugar.flang"), text)
        for use, declared in [
            ("plus am|ount", "accepts |amount"),
            ("becomes bal|ance", "|balance: big"),
            ("«Account: A|dd»", "method |«Add»"),
            ("if na|me", "each |name"),
            ("equals wan|ted", ", |wanted"),
            ("then pl|ace", "keep |place"),
            ("in na|mes", "accepts |names"),
        ]:
            found = await editor.definition(uri, use)
            self.assertEqual(found.range.start, editor.position(text, declared), use)
        self.assertIn("«Scan — rest»: list string", await editor.hover(uri, "«Sc|an»"))
        self.assertIn("name: string", await editor.hover(uri, "if na|me"))
        self.assertIn(
            "accepts this: «Account», amount: big integer returns «Account»",
            await editor.hover(uri, "«Account: A|dd»"),
        )

    async def test_completion_works_in_broken_text(self) -> None:
        editor = await self.start()
        uri = editor.open(
            self.uri("заказы.flang"), ORDERS.replace("то скидка", "то «Дл")
        )
        offered = await editor.completions(uri, "то «Дл|")
        self.assertLessEqual({"«Длина»", "«Итог 🙂»", "«Новый»"}, offered.keys())
        edit = offered["«Длина»"].text_edit
        assert isinstance(edit, lsp.TextEdit)
        editor.apply(uri, edit)
        self.assertEqual(
            editor.documents[uri].source, ORDERS.replace("то скидка", "то «Длина»")
        )

        editor.retype(uri, ORDERS.replace("[номер]", "[]\n    случай любое то "))
        offered = await editor.completions(uri, "любое то |")
        self.assertLessEqual({"скидка", "заказ", "не больше"}, offered.keys())
        self.assertEqual({"номер", "is at most"} & offered.keys(), set())
        editor.retype(uri, ORDERS.replace("то скидка", "то если (ск"))
        self.assertLessEqual(
            {"скидка", "заказ"}, (await editor.completions(uri, "(ск|")).keys()
        )

        editor.open(self.uri("cap.flang"), CAP)
        editor.retype(uri, "module «M»\n  uses ")
        modules = (await editor.completions(uri, "uses |")).keys()
        self.assertLessEqual({"«Cap»", "«Lists»", "«Date and time»"}, modules)
        self.assertNotIn("«M»", modules)

    async def test_formatting_keeps_line_ends_and_leaves_broken_text(self) -> None:
        editor = await self.start()
        tidy = CAP.replace("\n", "\r\n")
        uri = editor.open(self.uri("cap.flang"), tidy.replace("n: nat", "n :   nat"))
        (edit,) = await editor.formatting(uri)
        editor.apply(uri, edit)
        self.assertEqual(editor.documents[uri].source, tidy)
        self.assertEqual(await editor.formatting(uri), [])
        editor.retype(uri, "function   (")
        self.assertEqual(await editor.formatting(uri), [])
