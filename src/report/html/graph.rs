//! Who calls whom, and why each function ends.
//!
//! The picture is an arc diagram, with one row for each function. It only grows downwards, and no
//! call ever crosses a name, so a hundred functions read as well as ten.

use flang_lang::diagnostic::Lang;
use flang_lang::termination::TerminationKind;
use maud::{Markup, html};
use rustc_hash::FxHashMap;

use super::{phrase, worded};
use crate::report::FileReport;
use crate::report::functions::Function;
use crate::report::wording::{clipped, visible};

const ROW: usize = 26;
/// The width of a character of a name, in the font that the style sheet gives it.
const LETTER: usize = 8;
const NAME_CHARS: usize = 44;
const REASON_CHARS: usize = 44;

/// A function, and the rows that it is joined to.
struct Node<'f> {
    function: &'f Function,
    callees: Vec<usize>,
    /// Other than itself.
    callers: Vec<usize>,
}

/// In source order.
fn nodes(file: &FileReport) -> Vec<Node<'_>> {
    let mut functions: Vec<_> = file.functions.iter().collect();
    functions.sort_by_key(|function| (function.span, function.id));
    let rows: FxHashMap<_, _> = functions.iter().enumerate().map(|(row, it)| (it.id, row)).collect();
    let node = |function| Node { function, callees: Vec::new(), callers: Vec::new() };
    let mut nodes: Vec<_> = functions.iter().copied().map(node).collect();
    for (caller, function) in functions.iter().enumerate() {
        for callee in function.callees.iter().map(|callee| rows[callee]) {
            nodes[caller].callees.push(callee);
            nodes[callee].callers.extend((callee != caller).then_some(caller));
        }
        nodes[caller].callees.sort_unstable();
    }
    nodes
}

pub fn calls(at: usize, file: &FileReport) -> Markup {
    let nodes = nodes(file);
    let legend = phrase(
        "Дуга ведёт от функции к той, которую она вызывает или берёт как значение; цветные дуги — рекурсия. \
         Наведите на строку: сплошные дуги — её вызовы, пунктир — вызовы её самой. Импортированные функции — курсивом.",
        "An arc leads from a function to one that it calls or takes as a value; coloured arcs are recursion. \
         Point at a row: solid arcs are its calls, dashed ones its callers. Imported functions are in italics.",
    );
    html! {
        @if !nodes.is_empty() {
            div class="picture" { p class="scope" { (legend) } div { (picture(at, &nodes)) } }
            ul class="functions" { @for row in 0..nodes.len() { (entry(at, file, &nodes, row)) } }
        }
    }
}

fn tone(function: &Function) -> &'static str {
    match function.termination_kind {
        Some(_) => "proved",
        None if function.is_total => "error",
        None => "neutral",
    }
}

fn reason(function: &Function, lang: Lang) -> String {
    let words = match function.termination_kind {
        Some(TerminationKind::Composition) => lang.pick("без рекурсии", "no recursion"),
        Some(TerminationKind::Structure) => lang.pick("структура", "structure"),
        Some(TerminationKind::Exact) => lang.pick("точный шаг", "exact step"),
        Some(TerminationKind::Step) => lang.pick("постоянный шаг", "constant step"),
        Some(TerminationKind::Measure) => lang.pick("мера", "measure"),
        None if function.is_total => lang.pick("завершение не показано", "termination not shown"),
        None => lang.pick("не тотальная", "not marked total"),
    };
    let params = function.descending.join(", ");
    if params.is_empty() { words.to_owned() } else { format!("{words}: {params}") }
}

/// How far to the left the control points of an arc over so many rows lie.
fn bulge(rows: usize) -> usize {
    20 + (rows * 400).isqrt().min(260)
}

fn picture(at: usize, nodes: &[Node]) -> Markup {
    let spans =
        nodes.iter().enumerate().flat_map(|(row, node)| node.callees.iter().map(move |it| row.abs_diff(*it)));
    let axis = spans.max().map_or(0, |rows| bulge(rows) * 3 / 4) + 20;
    let names: Vec<_> = nodes.iter().map(|node| clipped(&visible(&node.function.name), NAME_CHARS)).collect();
    let reasons =
        axis + 36 + LETTER * names.iter().map(|name| name.chars().count()).max().unwrap_or_default();
    let width = reasons + LETTER * REASON_CHARS;
    let middle = |row: usize| row * ROW + ROW / 2;
    // A call leaves below the middle of a row and arrives above it, which opens a self-call into a loop.
    let arc = |class: &str, caller: usize, callee: usize| {
        let edge = axis - 6;
        let from = middle(caller) + 4;
        let to = middle(callee) - 4;
        let control = edge as isize - bulge(caller.abs_diff(callee)) as isize;
        let path = format!("M{edge} {from}C{control} {from} {control} {to} {edge} {to}m-5 -3l5 3l-5 3");
        html! { path class=(class) d=(path) {} }
    };
    html! {
        svg class="graph" width=(width) height=(ROW * nodes.len()) {
            @for (row, Node { function, callees, callers }) in nodes.iter().enumerate() {
                @let is_plain = function.termination_kind == Some(TerminationKind::Composition);
                a href={ "#f" (at) "-g" (row) } class={ (tone(function)) @if !function.is_own { " imported" } } {
                    rect x=(axis - 10) y=(row * ROW) width=(width - axis) height=(ROW) rx="5" {}
                    @for callee in callees {
                        @let is_on_cycle = function.shares_cycle_with(nodes[*callee].function);
                        (arc(if is_on_cycle { "call cycle" } else { "call" }, row, *callee))
                    }
                    @for caller in callers { (arc("caller", *caller, row)) }
                    circle cx=(axis) cy=(middle(row)) r="5" {}
                    text x=(axis + 14) y=(middle(row)) { (names[row]) }
                    @for lang in [Lang::Ru, Lang::En] {
                        @let class = if is_plain { "plain" } else { "reason" };
                        text lang=(lang.pick("ru", "en")) class=(class) x=(reasons) y=(middle(row)) {
                            (clipped(&visible(&reason(function, lang)), REASON_CHARS))
                        }
                    }
                }
            }
        }
    }
}

/// The same row in words, which the filter and a screen reader can use.
fn entry(at: usize, file: &FileReport, nodes: &[Node], row: usize) -> Markup {
    let Node { function, callees, callers } = &nodes[row];
    let links = |label: Markup, rows: &[usize]| {
        html! {
            @if !rows.is_empty() {
                small {
                    (label)
                    @for (position, row) in rows.iter().enumerate() {
                        (if position == 0 { " " } else { ", " })
                        a href={ "#f" (at) "-g" (row) } { (visible(&nodes[*row].function.name)) }
                    }
                }
            }
        }
    };
    html! {
        li id={ "f" (at) "-g" (row) } class="item" {
            @if function.is_own {
                a href={ "#f" (at) "-l" (file.sources.position(function.span).line) } { (visible(&function.name)) }
            } @else {
                i { (visible(&function.name)) }
            }
            div {
                (worded(|lang| function.says(lang)))
                (links(phrase("вызывает:", "calls:"), callees))
                (links(phrase("вызывается из:", "called by:"), callers))
            }
        }
    }
}
