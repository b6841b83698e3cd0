//! Terms as an imperative program would write them.

use flang_kernel::logic::{Callee, Ctor, Head, ListFunction, LoopKind, Op, Term};
use flang_lang::ir::{Arithmetic, EachKind};

use super::Printer;

impl Printer<'_, '_> {
    /// `None` where the usual wording will do.
    pub(super) fn imperative(&mut self, term: Term) -> Option<String> {
        let logic = self.logic;
        let program = logic.program;
        let node = logic.node(term);
        let args = node.args.as_slice();
        let template = match node.head {
            Head::Op(Op::WordOf(_) | Op::IntegerOf) => return Some(self.expression(args[0])),
            Head::Op(Op::And) => return Some(self.joined(" && ", " && ", args)),
            Head::Op(Op::Or) => return Some(self.joined(" || ", " || ", args)),
            Head::Op(Op::Not) => return Some(self.denial(args[0])),
            Head::Op(Op::Arithmetic(Arithmetic::Add)) if self.is_negative(args[1]) => {
                let opposite = logic.arithmetic(Arithmetic::Subtract, logic.integer(0), args[1]);
                return Some(self.form("_ - _", "_ - _", &[args[0], opposite]));
            }
            Head::Op(Op::Arithmetic(Arithmetic::Divide)) => {
                return Some(self.applied("divide_toward_zero", args));
            }
            Head::Op(Op::Arithmetic(Arithmetic::Remainder)) => return Some(self.applied("remainder", args)),
            Head::Op(Op::Overflows(op)) => {
                let value = self.expression(logic.arithmetic(op, args[0], args[1]));
                return Some(format!("{value} {}", self.lang.pick("переполняется", "overflows")));
            }
            Head::Op(Op::TextLength) => return Some(self.applied("len", args)),
            Head::Op(Op::Slice) => return Some(self.applied("substring", args)),
            Head::Op(Op::Arithmetic(Arithmetic::Add) | Op::Concat) => "_ + _",
            Head::Op(Op::Arithmetic(Arithmetic::Subtract)) => "_ - _",
            Head::Op(Op::Arithmetic(Arithmetic::Multiply)) => "_ * _",
            Head::Op(Op::Equal) => "_ == _",
            Head::Op(Op::Less) => "_ < _",
            Head::Op(Op::AtMost) => "_ <= _",
            Head::Op(Op::Range) => "_.._",
            Head::Select(Ctor::Declared(constructor), position) => {
                let field = program.name(program[constructor].fields[position].name);
                // The state of a loop has no name, and its fields are the variables.
                let is_state =
                    program.name(program[constructor].name).is_empty() && logic.node(args[0]).args.is_empty();
                return Some(if is_state {
                    field.to_owned()
                } else {
                    format!("{}.{field}", self.operand(args[0]))
                });
            }
            Head::Call(def) => match logic.callee(def) {
                Callee::Function(function, _) => {
                    return Some(self.applied(program.name(program[function].name), args));
                }
                Callee::List(ListFunction::Length, _) => return Some(self.applied("len", args)),
                Callee::List(ListFunction::Item, _) => {
                    return Some(format!("{}[{}]", self.operand(args[0]), self.expression(args[1])));
                }
                Callee::List(ListFunction::Append, _) => return Some(self.applied("push", args)),
                Callee::List(ListFunction::Prefix, _) => "_[0.._]",
                Callee::Loop(each) if each.kind == LoopKind::Each(EachKind::ForAll) => {
                    let item = logic.item_variable(args[0]);
                    let body = self.view.normalise(logic.round(&each, args, item).value);
                    return Some(self.form("для всех _ в _: _", "for all _ in _: _", &[item, args[0], body]));
                }
                Callee::Loop(_) => {
                    return Some(self.lang.pick("«после цикла»", "«after the loop»").to_owned());
                }
                _ => return None,
            },
            _ => return None,
        };
        Some(self.form(template, template, args))
    }

    /// Whether `term` needs no brackets as an operand.
    pub(super) fn is_closed(&self, term: Term) -> bool {
        let node = self.logic.node(term);
        match node.head {
            Head::Op(Op::WordOf(_) | Op::IntegerOf) => self.is_closed(node.args[0]),
            Head::Op(op) => matches!(
                op,
                Op::TextLength
                    | Op::Slice
                    | Op::Range
                    | Op::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder)
            ),
            Head::Call(def) => match self.logic.callee(def) {
                Callee::Loop(each) => each.kind == LoopKind::Fold,
                callee => !matches!(callee, Callee::List(ListFunction::Store | ListFunction::Contains, _)),
            },
            _ => node.args.is_empty() || matches!(node.head, Head::Select(..)),
        }
    }

    fn applied(&mut self, name: &str, args: &[Term]) -> String {
        format!("{name}({})", args.iter().map(|it| self.expression(*it)).collect::<Vec<_>>().join(", "))
    }

    fn denial(&mut self, formula: Term) -> String {
        let node = self.logic.node(formula);
        let template = match node.head {
            Head::Op(Op::Equal) => "_ != _",
            Head::Op(Op::Less) => "_ >= _",
            Head::Op(Op::AtMost) => "_ > _",
            _ => return self.form("!_", "!_", &[formula]),
        };
        self.form(template, template, &node.args)
    }
}
