//! Who calls whom, and why each function ends.
//!
//! The picture is an arc diagram, with one row for each function. It only grows downwards, and no
//! call ever crosses a name, so a hundred functions read as well as ten.

use flang_lang::diagnostic::Lang;
use flang_lang::termination::TerminationKind;

use super::markup::{concat, phrase, sentence, text};
use crate::report::dossier::{FileRecord, Node};
use crate::report::wording::{clipped, visible};

const ROW: usize = 26;
/// The width of a character of a name, in the font that the style sheet gives it.
const LETTER: usize = 8;
const NAME_CHARS: usize = 44;
const REASON_CHARS: usize = 44;

pub fn calls(at: usize, file: &FileRecord) -> String {
    let nodes = &file.functions;
    if nodes.is_empty() {
        return String::new();
    }
    let mut callers = vec![Vec::new(); nodes.len()];
    for (caller, node) in nodes.iter().enumerate() {
        node.callees.iter().filter(|it| it.0 != caller).for_each(|(callee, _)| callers[*callee].push(caller));
    }
    let legend = phrase(
        "Дуга ведёт от функции к той, которую она вызывает или берёт как значение; цветные дуги — рекурсия. \
         Наведите на строку: сплошные дуги — её вызовы, пунктир — вызовы её самой. Импортированные функции — курсивом.",
        "An arc leads from a function to one that it calls or takes as a value; coloured arcs are recursion. \
         Point at a row: solid arcs are its calls, dashed ones its callers. Imported functions are in italics.",
    );
    let entries = concat(nodes.iter().enumerate().map(|(row, _)| entry(at, nodes, row, &callers[row])));
    format!(
        "<div class=\"picture\"><p class=\"scope\">{legend}</p><div>{}</div></div>\n<ul class=\"functions\">\n{entries}</ul>\n",
        picture(at, nodes, &callers)
    )
}

fn tone(node: &Node) -> &'static str {
    match node.termination_kind {
        Some(_) => "proved",
        None if node.is_total => "error",
        None => "neutral",
    }
}

fn reason(node: &Node, lang: Lang) -> String {
    let words = match node.termination_kind {
        Some(TerminationKind::Composition) => lang.pick("без рекурсии", "no recursion"),
        Some(TerminationKind::Structure) => lang.pick("структура", "structure"),
        Some(TerminationKind::Exact) => lang.pick("точный шаг", "exact step"),
        Some(TerminationKind::Step) => lang.pick("постоянный шаг", "constant step"),
        Some(TerminationKind::Measure) => lang.pick("мера", "measure"),
        None if node.is_total => lang.pick("завершение не показано", "termination not shown"),
        None => lang.pick("не тотальная", "not marked total"),
    };
    if node.descends.is_empty() { words.to_owned() } else { format!("{words}: {}", node.descends) }
}

/// How far to the left the control points of an arc over so many rows lie.
fn bulge(rows: usize) -> usize {
    20 + (rows * 400).isqrt().min(260)
}

fn picture(at: usize, nodes: &[Node], callers: &[Vec<usize>]) -> String {
    let spans = nodes
        .iter()
        .enumerate()
        .flat_map(|(row, node)| node.callees.iter().map(move |it| row.abs_diff(it.0)));
    let axis = spans.max().map_or(0, |rows| bulge(rows) * 3 / 4) + 20;
    let names: Vec<_> = nodes.iter().map(|node| clipped(&visible(&node.name), NAME_CHARS)).collect();
    let reasons =
        axis + 36 + LETTER * names.iter().map(|name| name.chars().count()).max().unwrap_or_default();
    let (width, height) = (reasons + LETTER * REASON_CHARS, ROW * nodes.len());
    let middle = |row: usize| row * ROW + ROW / 2;
    // A call leaves below the middle of a row and arrives above it, which opens a self-call into a loop.
    let arc = |class: &str, caller: usize, callee: usize| {
        let (edge, from, to) = (axis - 6, middle(caller) + 4, middle(callee) - 4);
        let control = edge as isize - bulge(caller.abs_diff(callee)) as isize;
        format!(
            "<path class=\"{class}\" d=\"M{edge} {from}C{control} {from} {control} {to} {edge} {to}m-5 -3l5 3l-5 3\"/>"
        )
    };
    let row = |(row, node): (usize, &Node)| {
        let calls = node
            .callees
            .iter()
            .map(|(callee, cycle)| arc(if *cycle { "call cycle" } else { "call" }, row, *callee));
        let arcs = concat(calls.chain(callers[row].iter().map(|caller| arc("caller", *caller, row))));
        let (top, y) = (row * ROW, middle(row));
        let reason = concat([Lang::Ru, Lang::En].map(|lang| {
            let (tag, reason) =
                (lang.pick("ru", "en"), text(&clipped(&visible(&reason(node, lang)), REASON_CHARS)));
            let class =
                if node.termination_kind == Some(TerminationKind::Composition) { "plain" } else { "reason" };
            format!("<text lang=\"{tag}\" class=\"{class}\" x=\"{reasons}\" y=\"{y}\">{reason}</text>")
        }));
        format!(
            "<a href=\"#f{at}-g{row}\" class=\"{}{}\"><rect x=\"{}\" y=\"{top}\" width=\"{}\" height=\"{ROW}\" rx=\"5\"/>{arcs}\
             <circle cx=\"{axis}\" cy=\"{y}\" r=\"5\"/><text x=\"{}\" y=\"{y}\">{}</text>{reason}</a>\n",
            tone(node),
            if node.line.is_none() { " imported" } else { "" },
            axis - 10,
            width - axis,
            axis + 14,
            text(&names[row]),
        )
    };
    let rows = concat(nodes.iter().enumerate().map(row));
    format!("<svg class=\"graph\" width=\"{width}\" height=\"{height}\">\n{rows}</svg>")
}

/// The same row in words, which the filter and a screen reader can use.
fn entry(at: usize, nodes: &[Node], row: usize, callers: &[usize]) -> String {
    let node = &nodes[row];
    let links = |label: String, rows: Vec<usize>| {
        let link = |row: &usize| format!("<a href=\"#f{at}-g{row}\">{}</a>", text(&nodes[*row].name));
        let links: Vec<_> = rows.iter().map(link).collect();
        if links.is_empty() { String::new() } else { format!("<small>{label} {}</small>", links.join(", ")) }
    };
    let name = match node.line {
        Some(line) => format!("<a href=\"#f{at}-l{line}\">{}</a>", text(&node.name)),
        None => format!("<i>{}</i>", text(&node.name)),
    };
    format!(
        "<li id=\"f{at}-g{row}\" class=\"item\">{name}<div>{}{}{}</div></li>\n",
        sentence(&node.says),
        links(phrase("вызывает:", "calls:"), node.callees.iter().map(|it| it.0).collect()),
        links(phrase("вызывается из:", "called by:"), callers.to_vec()),
    )
}
