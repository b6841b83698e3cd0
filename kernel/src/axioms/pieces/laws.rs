//! What joining and splitting do to characters and lengths.

use flang_lang::ir::Arithmetic::{Add, Multiply, Subtract};
use flang_lang::ir::EachKind;

use crate::logic::{Callee, Def, Head, ListFunction, Logic, Loop, LoopKind, Sort, Term};

pub fn operands(logic: &Logic, function: ListFunction, term: Term) -> Option<Vec<Term>> {
    let node = logic.node(term);
    let Head::Call(def) = node.head else { return None };
    matches!(logic.callee(def), Callee::List(it, _) if it == function).then(|| node.args.clone())
}

fn is_single(logic: &Logic, text: Term) -> Term {
    logic.equal(logic.text_length(text), logic.integer(1))
}

/// That `part` cannot lie across the end of a separator: it is one character, or the separator is one that it lacks.
fn stays_in_a_piece(logic: &Logic, part: Term, separator: Term) -> Term {
    let lacks_it = [logic.not(logic.is_empty(part)), logic.not(logic.text_contains(part, separator))];
    match logic.as_constant(part) {
        Some(_) => logic.or([
            is_single(logic, part),
            logic.and(lacks_it.into_iter().chain([is_single(logic, separator)])),
        ]),
        None => is_single(logic, part),
    }
}

/// That `item` has no separator, and stands between two once `text` is put between two.
fn is_fenced(logic: &Logic, text: Term, separator: Term, item: Term) -> Term {
    let fenced = |text| concat(logic, &[separator, text, separator]);
    logic.and([
        logic.not(logic.text_contains(item, separator)),
        logic.text_contains(fenced(text), fenced(item)),
    ])
}

/// A map or a filter, with its arguments.
#[derive(Clone)]
struct Stage {
    def: Def,
    each: Loop,
    args: Vec<Term>,
}

impl Stage {
    fn is_map(&self) -> bool {
        self.each.kind == LoopKind::Each(EachKind::Map)
    }
}

/// A list, as the maps and filters that make it from its source.
#[derive(Clone)]
pub struct Pipeline<'a, 'p> {
    logic: &'a Logic<'p>,
    pub source: Term,
    stages: Vec<Stage>,
}

impl<'a, 'p> Pipeline<'a, 'p> {
    pub fn of(logic: &'a Logic<'p>, mut source: Term) -> Self {
        let mut stages = Vec::new();
        while let node = logic.node(source)
            && let Head::Call(def) = node.head
            && let Callee::Loop(each @ Loop { kind: LoopKind::Each(_), .. }) = logic.callee(def)
        {
            stages.insert(0, Stage { def, each, args: node.args.clone() });
            source = node.args[0];
        }
        Self { logic, source, stages }
    }

    pub fn has_filter(&self) -> bool {
        !self.stages.iter().all(Stage::is_map)
    }

    /// The text whose characters are the source.
    pub fn decomposed(&self) -> Option<Term> {
        Some(operands(self.logic, ListFunction::Characters, self.source)?[0])
    }

    /// What the stages make of another `list`, and that they all return on it.
    fn apply(&self, mut list: Term) -> (Term, Term) {
        let mut returns = Vec::new();
        for stage in &self.stages {
            let call = self.logic.call(stage.def, &[&[list], &stage.args[1..]].concat());
            returns.push(call.returns);
            list = call.value;
        }
        (list, self.logic.and(returns))
    }

    fn returns(&self) -> Term {
        self.apply(self.source).1
    }

    /// What becomes of an item of the source, and that no filter drops it.
    fn image(&self, mut item: Term) -> (Term, Term) {
        let mut passes = Vec::new();
        for stage in &self.stages {
            let round = self.logic.round(&stage.each, &stage.args, item);
            passes.push(round.returns);
            match stage.is_map() {
                true => item = round.value,
                false => passes.push(round.value),
            }
        }
        (item, self.logic.and(passes))
    }

    /// An item of the source, and that its image is in the list and passes `test`, which is given both.
    /// That holds of the item if it holds of any.
    fn some(&self, test: impl Fn(Term, Term) -> Term) -> (Term, Term) {
        self.any(|item| {
            let (image, passes) = self.image(item);
            self.logic.and([passes, test(item, image)])
        })
    }

    /// The same of any item of the source, whether or not a filter drops it.
    fn any(&self, test: impl Fn(Term) -> Term) -> (Term, Term) {
        let logic = self.logic;
        let holds_of = |item| logic.and([logic.contains(self.source, item), test(item)]);
        let item = logic.item_variable(self.source);
        let chosen = logic.chosen(item, logic.total(holds_of(item)));
        let is_character =
            self.decomposed().map(|it| [is_single(logic, chosen), logic.text_contains(it, chosen)]);
        (chosen, logic.and(is_character.into_iter().flatten().chain([holds_of(chosen)])))
    }
}

/// `text` is `list` joined by `separator`. All is said only where the loops that make the list return.
pub struct Joined<'a, 'p> {
    logic: &'a Logic<'p>,
    pub text: Term,
    pub list: Term,
    pub separator: Term,
    pub pipeline: Pipeline<'a, 'p>,
}

impl<'a, 'p> Joined<'a, 'p> {
    pub fn of(logic: &'a Logic<'p>, text: Term) -> Option<Self> {
        let args = operands(logic, ListFunction::Join, text)?;
        Some(Self { logic, text, list: args[0], separator: args[1], pipeline: Pipeline::of(logic, args[0]) })
    }

    /// Whether the formula shows how the pieces are made.
    pub fn is_made_here(&self) -> bool {
        self.list != self.pipeline.source || self.pipeline.decomposed().is_some()
    }

    fn join(&self, list: Term) -> Term {
        self.logic.list_call(ListFunction::Join, &[list, self.separator])
    }

    fn if_returns(&self, fact: Term) -> Term {
        self.logic.implies(self.pipeline.returns(), fact)
    }

    fn has_separator(&self) -> Term {
        self.logic.less(self.logic.integer(1), self.logic.length(self.list))
    }

    /// A part of the text that cannot lie across pieces is in a separator or in a piece. Also gives the item that
    /// this piece comes from.
    pub fn of_part(&self, part: Term) -> (Term, Term) {
        let logic = self.logic;
        let has = |text| logic.text_contains(text, part);
        let (item, in_piece) = self.pipeline.some(|_, piece| has(piece));
        let origin = logic.or([logic.and([self.has_separator(), has(self.separator)]), in_piece]);
        let is_there = logic.and([stays_in_a_piece(logic, part, self.separator), has(self.text)]);
        (item, self.if_returns(logic.implies(is_there, origin)))
    }

    /// For a separator of one character: if there are pieces, a fenced `item` is one, unless some piece has the
    /// separator.
    pub fn of_piece(&self, item: Term) -> Term {
        let logic = self.logic;
        let explains =
            |_, piece| logic.or([logic.text_contains(piece, self.separator), logic.equal(piece, item)]);
        let is_there = logic.and([
            is_single(logic, self.separator),
            logic.not(logic.is_empty(self.list)),
            is_fenced(logic, self.text, self.separator, item),
        ]);
        self.if_returns(logic.implies(is_there, self.pipeline.some(explains).1))
    }

    /// No pieces make the empty text.
    pub fn of_none(&self) -> Term {
        self.logic.implies(self.logic.is_empty(self.list), self.logic.is_empty(self.text))
    }

    /// With two pieces or more, the text contains what the separator does.
    pub fn of_separator(&self, part: Term) -> Term {
        let has = |text| self.logic.text_contains(text, part);
        self.logic.implies(self.logic.and([self.has_separator(), has(self.separator)]), has(self.text))
    }

    /// That some piece is longer than `width`, and that some piece is shorter.
    fn outliers(&self, width: i64) -> [Term; 2] {
        let logic = self.logic;
        let width = logic.integer(width);
        let longer = self.pipeline.some(|_, piece| logic.less(width, logic.text_length(piece)));
        let shorter = self.pipeline.some(|_, piece| logic.less(logic.text_length(piece), width));
        [longer.1, shorter.1]
    }

    /// The text is at most as long as if each piece had `width` characters, unless some piece has more. It is at
    /// least that long, unless some piece has fewer.
    pub fn of_width(&self, width: i64) -> Term {
        let logic = self.logic;
        let count = logic.length(self.list);
        let gaps = logic.ite(logic.is_empty(self.list), count, logic.offset(count, -1));
        let separators = logic.arithmetic(Multiply, logic.text_length(self.separator), gaps);
        let even = logic.arithmetic(Add, logic.arithmetic(Multiply, logic.integer(width), count), separators);
        self.no_further_from(even, self.outliers(width))
    }

    fn no_further_from(&self, expected: Term, [may_exceed, may_fall_short]: [Term; 2]) -> Term {
        let logic = self.logic;
        let length = logic.text_length(self.text);
        self.if_returns(logic.and([
            logic.or([may_exceed, logic.at_most(length, expected)]),
            logic.or([may_fall_short, logic.at_most(expected, length)]),
        ]))
    }

    /// The text is no longer than the joined source, unless some image is longer than its item. It is no
    /// shorter, unless some image is shorter or there is a filter.
    pub fn of_source(&self) -> Option<Term> {
        let logic = self.logic;
        let pipeline = &self.pipeline;
        // The widths say as much of a map over characters.
        let has_widths = pipeline.decomposed().is_some() && pipeline.stages.iter().any(Stage::is_map);
        if pipeline.stages.is_empty() || has_widths || logic.sort(pipeline.source) != Sort::Text.list() {
            return None;
        }
        let is_shorter = |a, b| logic.less(logic.text_length(a), logic.text_length(b));
        let may_grow = match pipeline.stages.iter().any(Stage::is_map) {
            true => pipeline.some(is_shorter).1,
            false => logic.bool(false),
        };
        let may_shrink = match !pipeline.has_filter() {
            true => pipeline.some(|item, image| is_shorter(image, item)).1,
            false => logic.bool(true),
        };
        Some(self.no_further_from(logic.text_length(self.join(pipeline.source)), [may_grow, may_shrink]))
    }

    /// If each piece is one character, and nothing is dropped or put between them, then the character at an
    /// index is the image of the item at that index.
    pub fn of_position(&self, index: Term) -> Option<Term> {
        let logic = self.logic;
        let pipeline = &self.pipeline;
        if self.separator != logic.text("") || pipeline.has_filter() {
            return None;
        }
        let character = |text| logic.slice(text, index, logic.integer(1));
        let item = || logic.list_call(ListFunction::Item, &[pipeline.source, index]);
        let (image, returns) = pipeline.image(pipeline.decomposed().map_or_else(item, character));
        let inside = [logic.at_most(logic.integer(0), index), logic.less(index, logic.length(self.list))];
        let is_even = logic.not(logic.or(self.outliers(1)));
        let is_image = logic.and([returns, logic.equal(character(self.text), image)]);
        Some(self.if_returns(logic.implies(logic.and(inside.into_iter().chain([is_even])), is_image)))
    }

    /// A text that is made character by character from joined `parts` is joined from what each of them makes.
    /// Also gives those.
    pub fn of_parts(&self, parts: &[Term]) -> (Vec<Term>, Term) {
        let logic = self.logic;
        let of_part = |part: &Term| self.pipeline.apply(logic.list_call(ListFunction::Characters, &[*part]));
        let (lists, returns): (Vec<_>, Vec<_>) = parts.iter().map(of_part).unzip();
        let images: Vec<_> = lists.into_iter().map(|list| self.join(list)).collect();
        let is_joined =
            logic.implies(logic.is_empty(self.separator), logic.equal(self.text, concat(logic, &images)));
        (images, self.if_returns(logic.and(returns.into_iter().chain([is_joined]))))
    }

    /// Split by its separator, the text gives no fewer pieces than it was joined from. It gives those very pieces
    /// if there are any, and the separator is one character that none of them has.
    pub fn of_splitting(&self) -> Term {
        let logic = self.logic;
        let pieces = logic.list_call(ListFunction::Split, &[self.text, self.separator]);
        let (_, clashes) = self.pipeline.some(|_, piece| logic.text_contains(piece, self.separator));
        let is_clean =
            [is_single(logic, self.separator), logic.not(logic.is_empty(self.list)), logic.not(clashes)];
        self.if_returns(logic.and([
            logic.or([
                logic.is_empty(self.separator),
                logic.at_most(logic.length(self.list), logic.length(pieces)),
            ]),
            logic.implies(logic.and(is_clean), logic.equal(pieces, self.list)),
        ]))
    }
}

fn concat(logic: &Logic, parts: &[Term]) -> Term {
    parts.iter().fold(logic.text(""), |joined, part| logic.concat(joined, *part))
}

/// `pieces` is `text` split by `separator`. To replace is to join those by something else.
pub struct Split<'a, 'p> {
    logic: &'a Logic<'p>,
    pub pieces: Term,
    pub text: Term,
    pub separator: Term,
}

impl<'a, 'p> Split<'a, 'p> {
    pub fn of(logic: &'a Logic<'p>, pieces: Term) -> Option<Self> {
        let args = operands(logic, ListFunction::Split, pieces)?;
        Some(Self { logic, pieces, text: args[0], separator: args[1] })
    }

    /// Of another text.
    pub fn on(&self, text: Term) -> Self {
        Self { pieces: self.logic.list_call(ListFunction::Split, &[text, self.separator]), text, ..*self }
    }

    fn cuts(&self) -> Term {
        self.logic.offset(self.logic.length(self.pieces), -1)
    }

    fn replaced(&self, new: Term) -> Term {
        self.logic.list_call(ListFunction::Join, &[self.pieces, new])
    }

    /// The pieces, joined by the separator again.
    pub fn rejoined(&self) -> Joined<'a, 'p> {
        let Self { logic, pieces: list, text, separator } = *self;
        Joined { logic, text, list, separator, pipeline: Pipeline::of(logic, list) }
    }

    /// For a separator of one character: `item` is a piece just if it is fenced.
    pub fn of_piece(&self, item: Term) -> Term {
        let logic = self.logic;
        let is_piece = is_fenced(logic, self.text, self.separator, item);
        logic.implies(
            is_single(logic, self.separator),
            logic.equal(logic.contains(self.pieces, item), is_piece),
        )
    }

    /// The separators that are cut out all fit in the text.
    pub fn of_count(&self) -> Term {
        let logic = self.logic;
        let cut_out = logic.arithmetic(Multiply, logic.text_length(self.separator), self.cuts());
        logic.at_most(cut_out, logic.text_length(self.text))
    }

    /// Replacing one character by one leaves each other in its place.
    pub fn of_position(&self, new: Term, index: Term) -> Term {
        let logic = self.logic;
        let [before, after] =
            [self.text, self.replaced(new)].map(|it| logic.slice(it, index, logic.integer(1)));
        let are_single = logic.and([self.separator, new].map(|it| is_single(logic, it)));
        logic.implies(
            are_single,
            logic.equal(after, logic.ite(logic.equal(before, self.separator), new, before)),
        )
    }

    /// The text ends with the last piece, which follows a separator unless it is the only one.
    pub fn of_last(&self, index: Term) -> Term {
        let logic = self.logic;
        let last = logic.list_call(ListFunction::Item, &[self.pieces, index]);
        let ending =
            logic.ite(logic.equal(index, logic.integer(0)), last, logic.concat(self.separator, last));
        let length = logic.text_length(ending);
        let end =
            logic.slice(self.text, logic.arithmetic(Subtract, logic.text_length(self.text), length), length);
        logic.implies(logic.equal(index, self.cuts()), logic.equal(end, ending))
    }

    /// A character of the text that the separator lacks outlasts replacing.
    pub fn of_kept(&self, new: Term, character: Term) -> Term {
        let logic = self.logic;
        let has = |text| logic.text_contains(text, character);
        let is_kept =
            logic.and([is_single(logic, character), has(self.text), logic.not(has(self.separator))]);
        logic.implies(is_kept, has(self.replaced(new)))
    }

    /// After replacing, a character is one of the text that is not the separator, or was put in.
    pub fn of_left(&self, new: Term, character: Term) -> Term {
        let logic = self.logic;
        let has = |text| logic.text_contains(text, character);
        let was_left = logic.and([has(self.text), logic.not(logic.equal(character, self.separator))]);
        let was_put_in = logic.and([logic.less(logic.integer(0), self.cuts()), has(new)]);
        let is_there = logic.and([is_single(logic, character), has(self.replaced(new))]);
        logic.implies(is_there, logic.or([was_left, was_put_in]))
    }

    /// For a separator of one character, and a `pipeline` over the characters of the text: the separators are as
    /// many as the items that it keeps, unless it keeps some other character or drops that one.
    pub fn of_counting(&self, pipeline: &Pipeline) -> Term {
        let logic = self.logic;
        let differs =
            |item| logic.not(logic.equal(pipeline.image(item).1, logic.equal(item, self.separator)));
        let count = logic.length(pipeline.apply(pipeline.source).0);
        self.unless(pipeline, differs, logic.equal(count, self.cuts()))
    }

    /// Likewise replacing gives what `join` does with no separator, unless they differ on some character.
    pub fn of_mapping(&self, new: Term, join: &Joined) -> Term {
        let logic = self.logic;
        let differs = |item| {
            let (image, passes) = join.pipeline.image(item);
            let replacement = logic.ite(logic.equal(item, self.separator), new, item);
            logic.not(logic.equal(logic.ite(passes, image, logic.text("")), replacement))
        };
        let same = logic.implies(logic.is_empty(join.separator), logic.equal(self.replaced(new), join.text));
        self.unless(&join.pipeline, differs, same)
    }

    fn unless(&self, pipeline: &Pipeline, differs: impl Fn(Term) -> Term, conclusion: Term) -> Term {
        let logic = self.logic;
        let is_alike = logic.bool(pipeline.decomposed() == Some(self.text));
        let applies = logic.and([is_alike, is_single(logic, self.separator), pipeline.returns()]);
        logic.implies(applies, logic.or([pipeline.any(differs).1, conclusion]))
    }

    /// With nothing to replace, the text stays.
    pub fn of_uncut(&self, new: Term) -> Term {
        let logic = self.logic;
        logic.or([logic.less(logic.integer(0), self.cuts()), logic.equal(self.replaced(new), self.text)])
    }

    /// Each replacement changes the length by the difference of the two lengths. Without `products`, only
    /// what follows linearly is said.
    pub fn of_length(&self, new: Term, products: bool) -> Term {
        let logic = self.logic;
        let length = |text| logic.text_length(text);
        let times_cuts = |it| logic.arithmetic(Multiply, it, self.cuts());
        let step = logic.arithmetic(Subtract, length(new), length(self.separator));
        let growth = logic.arithmetic(Subtract, length(self.replaced(new)), length(self.text));
        if products || logic.as_constant(step).is_some() {
            return logic.equal(growth, times_cuts(step));
        }
        logic.and([-1, 0, 1].map(|it| logic.integer(it)).into_iter().flat_map(|bound| {
            [
                logic.implies(logic.at_most(bound, step), logic.at_most(times_cuts(bound), growth)),
                logic.implies(logic.at_most(step, bound), logic.at_most(growth, times_cuts(bound))),
            ]
        }))
    }

    /// A separator of one character cuts each of the `parts` of the text on its own, so counts add up and
    /// replacing by each of `news` goes part by part.
    pub fn of_parts(&self, parts: &[Term], news: &[Term]) -> Term {
        let logic = self.logic;
        let parts: Vec<_> = parts.iter().map(|part| self.on(*part)).collect();
        let cuts = parts.iter().fold(logic.integer(0), |sum, part| logic.arithmetic(Add, sum, part.cuts()));
        let replaced = news.iter().map(|new| {
            let images: Vec<_> = parts.iter().map(|part| part.replaced(*new)).collect();
            logic.equal(self.replaced(*new), concat(logic, &images))
        });
        logic.implies(
            is_single(logic, self.separator),
            logic.and(replaced.chain([logic.equal(self.cuts(), cuts)])),
        )
    }

    /// The same of the head and the tail of a text that is not empty.
    pub fn of_tail(&self, news: &[Term]) -> Term {
        let logic = self.logic;
        let head = logic.head(self.text);
        let tail = self.on(logic.tail(self.text));
        let is_cut = logic.equal(head, self.separator);
        let counts = logic.equal(self.cuts(), logic.ite(is_cut, logic.offset(tail.cuts(), 1), tail.cuts()));
        let replaced = news.iter().map(|new| {
            logic.equal(self.replaced(*new), logic.concat(logic.ite(is_cut, *new, head), tail.replaced(*new)))
        });
        let applies = logic.and([is_single(logic, self.separator), logic.not(logic.is_empty(self.text))]);
        logic.implies(applies, logic.and(replaced.chain([counts])))
    }
}
