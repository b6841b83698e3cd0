//! Contracts for helpers: what a function that makes a list does to a function that reads one.
//!
//! Where a query has a *reader* of what a *maker* may have made, the conjectures are that the reading is kept,
//! perhaps under the conditions on which the maker is called, or that it changes by what the maker makes
//! from nothing: `total (post xs d) = total xs + total (post [] d)`.

use flang_kernel::encode::{MAX_INPUT_LENGTH, Statement};
use flang_kernel::logic::{Callee, Ctor, Head, ListFunction, Logic, LoopKind, Op, Outcome, Sort, Term};
use flang_kernel::rules::{LemmaId, Measure, Order};
use flang_lang::ir::{DeclarationId, EachKind};

use super::engine::{DIRECT, Engine, Setting};
use super::facts::Facts;
use super::features::Features;
use super::overflow;
use super::pool::{Origin, flatten};
use super::shapes::{Call, is_inductive, literals, mentions, push_new, substitute, sum};
use super::wishes::bounded_by;
use crate::induction::lemmas::{Mask, orders, print};

const MAX_CONDITIONS: usize = 40;
/// On fewer samples than this, a condition may have passed by chance.
const MIN_SUPPORT: u32 = 4;

/// A reader and a maker, over parameters.
#[derive(Clone)]
struct Effect {
    sorts: Vec<Sort>,
    /// What each parameter stood for in the query.
    originals: Vec<(Term, Term)>,
    /// Over `hole`.
    reading: Outcome,
    hole: Term,
    maker: Call,
    /// What is true where the maker is called.
    guards: Vec<Term>,
}

impl Effect {
    fn param(&mut self, logic: &Logic, original: Term) -> Term {
        let param = logic.param(self.sorts.len(), logic.sort(original));
        self.sorts.push(logic.sort(original));
        self.originals.push((original, param));
        param
    }

    /// `call` with a parameter for each argument but the one at `kept`, and but the constant start of a fold.
    fn generalise(&mut self, logic: &Logic, call: &Call, kept: Option<(usize, Term)>) -> Call {
        let is_start = |at| at == 1 && call.as_loop(LoopKind::Fold).is_some();
        let mut arg = |(at, arg): (usize, &Term)| match kept {
            Some((position, inner)) if position == at => inner,
            _ if is_start(at) && logic.variables(&[*arg]).is_empty() => *arg,
            _ => self.param(logic, *arg),
        };
        Call { args: call.args.iter().enumerate().map(&mut arg).collect(), ..call.clone() }
    }

    /// Takes those of `guards` that can be said of the parameters.
    fn set_guards(&mut self, logic: &Logic, guards: &[Term]) {
        let general = guards.iter().map(|guard| substitute(logic, *guard, &self.originals));
        self.guards = general.filter(|guard| logic.variables(&[*guard]).is_empty()).collect();
    }

    /// With the other arguments than the sources as they are in `maker`, since the guards may speak of what those
    /// were worked out from.
    fn in_context(&self, logic: &Logic, maker: &Call, guards: &[Term]) -> Option<Effect> {
        let mut effect = self.clone();
        let sources = self.sources(logic);
        let others: Vec<_> = (0..maker.args.len()).filter(|at| !sources.contains(at)).collect();
        effect.originals.retain(|(_, param)| others.iter().all(|at| self.maker.args[*at] != *param));
        let is_leaf =
            |term| Call::of(logic, term).is_some() || matches!(logic.node(term).head, Head::Variable { .. });
        for at in others {
            effect.maker.args[at] = logic.rewrite(maker.args[at], &mut |part| {
                let known = effect.originals.iter().find(|(it, _)| *it == part).map(|(_, param)| *param);
                known.or_else(|| is_leaf(part).then(|| effect.param(logic, part)))
            });
        }
        effect.set_guards(logic, guards);
        (effect.guards.len() > self.guards.len()).then_some(effect)
    }

    fn read(&self, logic: &Logic, value: Term) -> Outcome {
        self.reading.map(|term| logic.replace(term, self.hole, value))
    }

    /// The positions of the maker's arguments that the reader could read too.
    fn sources(&self, logic: &Logic) -> Vec<usize> {
        let is_source = |at: &usize| logic.sort(self.maker.args[*at]) == logic.sort(self.hole);
        (0..self.maker.args.len()).filter(is_source).collect()
    }
}

/// Calls that read one another, outermost first, each with the position of the next.
type Readers = Vec<(Call, usize)>;

impl Engine<'_, '_, '_> {
    /// Proves what it can of each reader and maker that meet in `facts`. Says whether there was a new lemma.
    pub fn prove_effects(&mut self, facts: &Facts, nesting: usize) -> bool {
        let logic = self.logic;
        let known = self.triggers.len();
        for (entry, reader) in facts.calls(3).into_iter().filter(|(_, it)| self.view.recurses(it.def)) {
            if self.conjectured.is_none() && reader.is_function() && facts.may_be_false(reader.returns(logic))
            {
                self.prove_no_overflow(&reader);
            }
            // What the axioms read by the way is seldom what the proof lacks.
            let is_asked =
                matches!(entry.origin, Origin::Statement | Origin::Lemma(_)) || reader.is_function();
            let is_of_head =
                reader.is(ListFunction::Contains) && reader.args[1] == logic.head(reader.args[0]);
            for position in (0..reader.args.len()).filter(|_| is_asked && !is_of_head) {
                let sort = logic.sort(reader.args[position]);
                if is_inductive(logic, &sort)
                    && (!is_inductive(logic, &logic.sort(entry.term)) || facts.is_equated(entry.term))
                {
                    self.follow(facts, vec![(reader.clone(), position)], nesting);
                }
            }
        }
        self.triggers.len() > known
    }

    /// What would be tried for `statement`, without trying it.
    pub fn conjecture_effects(&mut self, statement: &Statement) -> Vec<Statement> {
        self.conjectured = Some(Vec::new());
        let facts = self.gather(statement, &DIRECT, Setting::LIGHT);
        self.prove_effects(&facts, 0);
        self.conjectured.take().unwrap_or_default()
    }

    fn follow(&mut self, facts: &Facts, readers: Readers, nesting: usize) {
        let logic = self.logic;
        let (last, position) = &readers[readers.len() - 1];
        for made in facts.pool.alternatives(last.args[*position]) {
            let Some(maker) = Call::of(logic, made).filter(|it| self.view.recurses(it.def)) else { continue };
            if self.view.is_exhausted() {
                return;
            }
            if self.is_worth_a_lemma(facts, &readers, &maker) {
                self.prove_effect(facts, &readers, &maker, nesting);
            }
            let is_each = |kind| maker.as_loop(LoopKind::Each(kind)).is_some();
            if readers.len() == 1 && (is_each(EachKind::Map) || is_each(EachKind::Filter)) {
                self.follow(facts, [readers.clone(), vec![(maker, 0)]].concat(), nesting);
            }
        }
    }

    /// The axioms and the laws of loops say enough of most pairs of built-in forms.
    fn is_worth_a_lemma(&self, facts: &Facts, readers: &Readers, maker: &Call) -> bool {
        let logic = self.logic;
        let reader = &readers[0].0;
        let is_fold = |call: &Call| call.as_loop(LoopKind::Fold).is_some();
        let is_typing = self.view.is_typing(&logic.node(reader.value(logic)));
        let is_own = |call: &Call| {
            facts.pool.entry(call.value(logic)).is_some_and(|it| it.origin == Origin::Statement)
        };
        let is_opaque = maker.is_function() || is_fold(maker) && is_own(maker);
        let is_axiomatic = match &reader.callee {
            Callee::List(ListFunction::Length, _) => {
                readers.iter().all(|(it, _)| it.as_loop(LoopKind::Each(EachKind::Filter)).is_none())
            }
            Callee::List(ListFunction::Contains, _) => true,
            Callee::List(ListFunction::NonDecreasing, _) | Callee::Function(..) => false,
            Callee::Loop(each) => each.kind == LoopKind::Each(EachKind::ForAll),
            _ => return false,
        };
        let is_maker = match &maker.callee {
            Callee::List(ListFunction::Append, _) => {
                readers.len() == 1 && !matches!(reader.callee, Callee::Loop(_))
            }
            Callee::Loop(_) => !is_fold(maker) || is_opaque,
            _ => is_opaque,
        };
        is_maker && !is_typing && !self.quantifiers.contains(&reader.def) && (is_opaque || !is_axiomatic)
    }

    fn prove_effect(&mut self, facts: &Facts, readers: &Readers, maker: &Call, nesting: usize) {
        let logic = self.logic;
        let made = maker.value(logic);
        let hole = logic.variable(logic.sort(made));
        let mut effect = Effect {
            sorts: Vec::new(),
            originals: Vec::new(),
            reading: logic.total(hole),
            hole,
            maker: maker.clone(),
            guards: Vec::new(),
        };
        effect.maker = effect.generalise(logic, maker, None);
        for (reader, position) in readers.iter().rev() {
            let call = effect.generalise(logic, reader, Some((*position, effect.reading.value)));
            let returns = flatten(self.view, logic.and([effect.reading.returns, call.returns(logic)]));
            effect.reading = Outcome { value: call.value(logic), returns };
        }
        let pattern = effect.read(logic, effect.maker.value(logic)).value;
        if self.under_way.contains(&pattern) || self.explored.contains(&vec![pattern, pattern]) {
            return;
        }
        let guards = guards(logic, facts, made);
        effect.set_guards(logic, &guards);
        let asked = readers[0].0.value(logic);
        let truths = [true, false]
            .into_iter()
            .filter(|it| if *it { facts.may_be_false(asked) } else { facts.may_be_true(asked) });
        let truths: Vec<_> = if logic.sort(asked) == Sort::Bool { truths.collect() } else { Vec::new() };

        if truths.is_empty() && logic.sort(asked) == Sort::Bool {
            return;
        }
        self.under_way.push(pattern);
        if truths.len() != 1 && self.prove_equation(&effect, pattern, nesting) {
            // Nothing can be added to an equation.
            self.explored.insert(vec![pattern, pattern]);
        } else if logic.sort(asked) != Sort::Bool {
            self.prove_kept(&effect, pattern, true, nesting);
        } else {
            for truth in truths {
                if !self.prove_kept(&effect, pattern, truth, nesting)
                    && !facts.is_inductive()
                    && let Some(special) = effect.in_context(logic, maker, &guards)
                {
                    self.prove_kept(
                        &special,
                        special.read(logic, special.maker.value(logic)).value,
                        truth,
                        nesting,
                    );
                }
            }
        }
        self.under_way.pop();
    }

    /// The reading of what is made, exactly, from those of the sources and of what is made from nothing.
    fn prove_equation(&mut self, effect: &Effect, pattern: Term, nesting: usize) -> bool {
        let logic = self.logic;
        let after = effect.read(logic, effect.maker.value(logic));
        let before = self.readings_before(effect);
        let values = || before.iter().map(|it| it.value);
        let mut premises: Vec<_> = before.iter().map(|it| it.returns).chain([after.returns]).collect();
        let unit = self.of_nothing(effect).and_then(|it| self.evaluate(effect.read(logic, it).value));
        let mut sides = Vec::new();
        let mut bounds = Vec::new();
        match logic.sort(after.value) {
            Sort::Bool => {
                sides.extend([logic.and(values().chain(unit)), logic.or(values().chain(unit))]);
                sides.extend(self.on_prepended(effect));
            }
            sort @ (Sort::Integer | Sort::Number | Sort::Rational) => {
                let unit = unit.filter(|it| *it != logic.zero(&sort));
                sides.extend(sum(logic, values().chain(unit)));
                let total = sum(logic, values().chain(unit));
                bounds.extend(
                    total
                        .iter()
                        .flat_map(|it| [logic.at_most(after.value, *it), logic.at_most(*it, after.value)]),
                );
                let sources = effect.sources(logic).into_iter().filter(|_| sort == Sort::Number);
                let is_short = |at: usize| {
                    logic.at_most(logic.length(effect.maker.args[at]), logic.integer(MAX_INPUT_LENGTH))
                };
                premises.extend(sources.filter(|_| logic.sort(effect.hole).item().is_some()).map(is_short));
            }
            _ => sides.extend(values()),
        }
        let mut equations = Vec::new();
        push_new(&mut equations, sides.into_iter().map(|side| logic.equal(after.value, side)));
        let is_proved =
            |engine: &mut Self, it| engine.prove_conjecture(effect, pattern, &premises, it, nesting);
        let is_exact = equations.into_iter().any(|equation| is_proved(self, equation));
        if !is_exact {
            bounds.into_iter().any(|bound| is_proved(self, bound));
        }
        // Where reading can overflow, it matters whether it still does not.
        let readable: Vec<_> = before.iter().map(|it| it.returns).collect();
        if logic.as_bool(after.returns).is_none()
            && logic.sort(after.value) != Sort::Bool
            && !effect.maker.is_function()
        {
            self.prove_conjecture(effect, pattern, &readable, after.returns, nesting);
        }
        is_exact
    }

    /// That a test of the sources keeps this `truth`, or another reading its value, under a few conditions. Says
    /// whether that is proved under conditions that the guards give.
    fn prove_kept(&mut self, effect: &Effect, pattern: Term, truth: bool, nesting: usize) -> bool {
        let logic = self.logic;
        let after = effect.read(logic, effect.maker.value(logic));
        let before = self.readings_before(effect);
        let (premises, conclusion) = match (logic.sort(after.value), before.as_slice()) {
            (Sort::Bool, _) => {
                let has_truth = |it: &Outcome| if truth { logic.holds(*it) } else { logic.not(it.value) };
                (before.iter().map(has_truth).collect(), has_truth(&after))
            }
            (_, [only]) => (vec![only.returns, after.returns], logic.equal(after.value, only.value)),
            _ => return false,
        };
        let options = self.sufficient(effect, &premises, conclusion, &self.conditions(effect));
        let mut is_proved = |it: &Vec<Term>| {
            self.prove_conjecture(effect, pattern, &[premises.as_slice(), it].concat(), conclusion, nesting)
        };
        options
            .into_iter()
            .find(&mut is_proved)
            .is_some_and(|conditions| conditions.iter().all(|it| effect.guards.contains(it)))
    }

    fn readings_before(&self, effect: &Effect) -> Vec<Outcome> {
        let logic = self.logic;
        let mut before: Vec<_> =
            effect.sources(logic).iter().map(|at| effect.read(logic, effect.maker.args[*at])).collect();
        // A length can be compared with that of any list.
        if before.is_empty()
            && Call::of(logic, effect.reading.value)
                .is_some_and(|it| it.is(ListFunction::Length) && it.args[0] == effect.hole)
        {
            let lists = effect.maker.args.iter().filter(|arg| logic.sort(**arg).item().is_some());
            before.extend(lists.map(|list| logic.total(logic.length(*list))));
        }
        before
    }

    /// What the maker makes of empty lists.
    fn of_nothing(&self, effect: &Effect) -> Option<Term> {
        let logic = self.logic;
        let emptied =
            |arg: &Term| if logic.sort(*arg).item().is_some() { logic.nil(logic.sort(*arg)) } else { *arg };
        let mut args: Vec<_> = effect.maker.args.iter().map(emptied).collect();
        if logic.sort(effect.hole).item().is_none() {
            let sort = logic.sort(effect.hole);
            let leaf = sort
                .constructors(logic.program)
                .into_iter()
                .find(|it| sort.fields(logic.program, *it).is_empty())?;
            effect
                .sources(logic)
                .into_iter()
                .for_each(|at| args[at] = logic.construct(leaf, Vec::new(), sort.clone()));
        }
        self.evaluate(logic.call(effect.maker.def, &args).value)
    }

    /// If the maker adds one item, the reading had it put that item first.
    fn on_prepended(&self, effect: &Effect) -> Option<Term> {
        let logic = self.logic;
        let [source] = effect.sources(logic)[..] else { return None };
        logic.sort(effect.hole).item()?;
        let item = *logic.as_construction(self.of_nothing(effect)?)?.1.first()?;
        self.evaluate(effect.read(logic, logic.cons(item, effect.maker.args[source])).value)
    }

    /// What a conjecture may suppose, likeliest first.
    fn conditions(&self, effect: &Effect) -> Vec<Term> {
        let logic = self.logic;
        let mut conditions = effect.guards.clone();
        let prepended = self.on_prepended(effect).filter(|it| logic.sort(*it) == Sort::Bool);
        push_new(&mut conditions, prepended.into_iter().flat_map(|it| literals(logic, it)));
        let unit = self.of_nothing(effect).and_then(|it| self.evaluate(effect.read(logic, it).value));
        push_new(
            &mut conditions,
            unit.filter(|it| logic.sort(*it) == Sort::Bool).into_iter().flat_map(|it| [it, logic.not(it)]),
        );
        let used = logic.subterms(&[effect.read(logic, effect.maker.value(logic)).value]);
        let params: Vec<_> =
            logic.params(effect.sorts.iter().cloned()).into_iter().filter(|it| used.contains(it)).collect();
        for (position, one) in params.iter().copied().enumerate() {
            let sort = logic.sort(one);
            if matches!(sort, Sort::Integer | Sort::Number) {
                push_new(&mut conditions, [logic.at_most(logic.zero(&sort), one)]);
            }
            for source in effect.sources(logic).into_iter().map(|at| effect.maker.args[at]) {
                let keys = Features::of(logic, &[one])
                    .leaves
                    .into_iter()
                    .filter(|_| logic.sort(source).item().is_some());
                push_new(&mut conditions, keys.flat_map(|key| bounded_by(logic, source, key)));
            }
            let alike = params[..position]
                .iter()
                .filter(|it| logic.sort(**it) == sort && !is_inductive(logic, &sort));
            for equation in alike.map(|other| logic.equal(*other, one)) {
                push_new(&mut conditions, [logic.not(equation), equation]);
            }
        }
        let is_foreign = |it: Term| {
            logic.nodes(&[it]).any(|it| matches!(it.head, Head::Param(at) if !params.contains(&logic.param(at, it.sort.clone()))))
        };
        conditions.retain(|it| {
            logic.as_bool(*it).is_none() && !is_foreign(*it) && !self.view.is_typing(&logic.node(*it))
        });
        conditions.truncate(MAX_CONDITIONS);
        conditions
    }

    /// The fewest of `conditions`, two at most, with which no sample refutes that `premises` give `conclusion`.
    fn sufficient(
        &mut self,
        effect: &Effect,
        premises: &[Term],
        conclusion: Term,
        conditions: &[Term],
    ) -> Vec<Vec<Term>> {
        let logic = self.logic;
        let given = self
            .samples
            .mask_of_all(&[premises, &self.typing(effect), &[effect.maker.returns(logic)]].concat());
        let failing = given & self.samples.mask(logic.not(conclusion));
        let masks: Vec<_> = conditions.iter().map(|it| (*it, self.samples.mask(*it))).collect();
        let suffices = |mask: Mask| (failing & mask).is_empty() && (given & mask).count() >= MIN_SUPPORT;
        let mut found = Vec::from_iter(suffices(Mask::ALL).then(Vec::new));
        found.extend(masks.iter().filter(|(_, mask)| suffices(*mask)).map(|(it, _)| vec![*it]));
        for (position, (one, first)) in masks.iter().enumerate().filter(|(_, (_, mask))| !suffices(*mask)) {
            let others =
                masks[position + 1..].iter().filter(|(_, mask)| !suffices(*mask) && suffices(*first & *mask));
            found.extend(others.map(|(other, _)| vec![*one, *other]));
        }
        found.truncate(3);
        found
    }

    /// What the declared types of the functions in `effect` say of its parameters.
    fn typing(&self, effect: &Effect) -> Vec<Term> {
        let logic = self.logic;
        let made = effect.maker.value(logic);
        let mut typing = Vec::new();
        for call in
            logic.subterms(&[effect.read(logic, made).value]).into_iter().filter_map(|it| Call::of(logic, it))
        {
            let Callee::Function(function, type_args) = &call.callee else { continue };
            let [_, unbounded] = self.view.encoder.typings(DeclarationId::Function(*function), type_args);
            let mut args = call.args.clone();
            if let Some(source) = effect.sources(logic).first() {
                args.iter_mut().filter(|arg| **arg == made).for_each(|arg| *arg = effect.maker.args[*source]);
            }
            let typed = unbounded.into_iter().map(|it| logic.instantiate(it, &args));
            push_new(&mut typing, typed.filter(|it| !mentions(logic, *it, &[made])));
        }
        typing
    }

    /// With no types if the samples allow that, since each is one more thing to show where the lemma is used.
    fn prove_conjecture(
        &mut self,
        effect: &Effect,
        pattern: Term,
        premises: &[Term],
        conclusion: Term,
        nesting: usize,
    ) -> bool {
        let logic = self.logic;
        let premises = [premises, &[flatten(self.view, effect.maker.returns(logic))]].concat();
        let state = |premises: &[Term]| {
            compact(logic, Statement::new(logic, effect.sorts.clone(), premises, conclusion), pattern)
        };
        let mut versions = vec![state(&premises)];
        push_new(&mut versions, [state(&[premises.clone(), self.typing(effect)].concat())]);
        let version = versions.into_iter().flatten().find(|(statement, _)| !self.samples.refute(statement));
        let Some((statement, pattern)) = version.filter(|(it, _)| logic.as_bool(it.conclusion).is_none())
        else {
            return false;
        };
        if let Some(conjectured) = &mut self.conjectured {
            conjectured.push(statement);
            return true;
        }
        let prove = |engine: &mut Self| {
            let lemma = engine.prove_by_induction(&statement, Setting::LEMMA, nesting)?;
            engine.findings.insert(lemma, print::statement(engine.view, &statement));
            engine.learn(lemma, pattern);
            Some(lemma)
        };
        self.remembering(&statement, prove).is_some()
    }

    /// In the likeliest few orders.
    pub fn prove_by_induction(
        &mut self,
        statement: &Statement,
        setting: Setting,
        nesting: usize,
    ) -> Option<LemmaId> {
        let logic = self.logic;
        let flat = statement.map(logic, |term| flatten(self.view, term));
        let mut orders = orders(self.view, &flat);
        // A recursion of the program takes a list apart from its front.
        let calls = logic.subterms(&[flat.conclusion]).into_iter().filter_map(|it| Call::of(logic, it));
        let recursions: Vec<_> = calls.filter(Call::is_function).collect();
        let is_taken_apart = |at: usize| {
            recursions.iter().any(|call| call.args.iter().any(|it| logic.node(*it).head == Head::Param(at)))
        };
        orders.retain(|order| !matches!(order, Order::FromEnd(position) if is_taken_apart(*position)));
        let bodies = self.view.reached(&flat.formulas()).into_iter().filter(|def| self.view.recurses(*def));
        let bodies: Vec<_> = bodies.filter_map(|def| Some(self.view.definition(def)?.body.value)).collect();
        let cuts_texts = logic.nodes(&bodies).any(|it| it.head == Head::Op(Op::Slice));
        let is_text = |order: &Order| matches!(order, Order::Descending(all) if matches!(all[..], [Measure::Part(at)] if flat.params[at] == Sort::Text));
        orders.retain(|order| cuts_texts || !is_text(order));
        orders.truncate(3);
        let is_inner = |term| matches!(logic.node(term).head, Head::Select(..) | Head::Call(_));
        let looks_further =
            logic.nodes(&bodies).any(|it| matches!(it.head, Head::Is(Ctor::Nil)) && is_inner(it.args[0]));
        for fuel in 1..=1 + usize::from(looks_further) {
            for order in &orders {
                let fuel = if matches!(order, Order::FromEnd(_)) { fuel - 1 } else { fuel };
                if let Some(lemma) = self.prove(statement, order, Setting { fuel, ..setting }, nesting) {
                    return Some(lemma);
                }
            }
        }
        None
    }

    /// That a recursion over a list cannot overflow while the magnitudes of all that it meets sum to little enough.
    fn prove_no_overflow(&mut self, call: &Call) {
        let logic = self.logic;
        let params = logic.params(call.args.iter().map(|arg| logic.sort(*arg)));
        let general = Call { args: params, ..call.clone() };
        if self.explored.insert(vec![general.returns(logic)])
            && let Some(conjectures) = overflow::conjectures(self.view, &general)
        {
            for statement in conjectures {
                if !self.samples.refute(&statement)
                    && let Some(lemma) = self.prove_by_induction(&statement, Setting::LEMMA, 0)
                {
                    return self.learn(lemma, general.value(logic));
                }
            }
        }
    }
}

/// `statement` over just the parameters of `pattern`, if it needs no others.
fn compact(logic: &Logic, statement: Statement, pattern: Term) -> Option<(Statement, Term)> {
    let is_param = |term: &Term| matches!(logic.node(*term).head, Head::Param(_));
    let used: Vec<_> = logic.subterms(&[pattern]).into_iter().filter(is_param).collect();
    if !logic.subterms(&statement.formulas()).into_iter().filter(is_param).all(|it| used.contains(&it)) {
        return None;
    }
    let params: Vec<_> = used.iter().map(|it| logic.sort(*it)).collect();
    let renaming: Vec<_> = used.into_iter().zip(logic.params(params.iter().cloned())).collect();
    let renamed = statement.map(logic, |term| substitute(logic, term, &renaming));
    Some((Statement { params, ..renamed }, substitute(logic, pattern, &renaming)))
}

/// The conditions under which `made` matters to the statement, and what the statement supposes.
fn guards(logic: &Logic, facts: &Facts, made: Term) -> Vec<Term> {
    let mut guards = Vec::new();
    for entry in facts.pool.entries.iter().filter(|entry| entry.generation <= 2) {
        if let Some(&[condition, then, otherwise]) = logic.operands(Op::Ite, entry.term).as_deref() {
            match [then, otherwise].map(|branch| mentions(logic, branch, &[made])) {
                [true, false] => push_new(&mut guards, literals(logic, condition)),
                [false, true] => push_new(&mut guards, literals(logic, logic.not(condition))),
                _ => {}
            }
        }
    }
    push_new(&mut guards, facts.suppositions.iter().copied().filter(|_| !facts.is_inductive()));
    guards.retain(|guard| !mentions(logic, *guard, &[made]));
    guards
}
