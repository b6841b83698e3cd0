//! Burxt's rules for declarations, apart from what is inside their bodies.

use flang_lang::diagnostic::Diagnostic;
use flang_lang::diagnostic::problem::BurxtProblem;
use flang_lang::ir::DataId;
use rustc_hash::FxHashSet;

use crate::burxt::declared::declarations::{Declarations, Signature, short_name};
use crate::burxt::declared::ty::Ty;
use crate::burxt::declared::{EFFECTS, MAIN};
use crate::burxt::syntax::tree::{File, Implementation, Item};

#[rustfmt::skip]
const RESERVED: [&str; 33] = [
    "len", "push", "truncate", "byte_at", "byte_as_string", "substring", "to_string", "hash",
    "divide_floor", "divide_toward_zero", "remainder",
    "bit_and", "bit_or", "bit_xor", "bit_not", "shift_left", "shift_right_zeros", "shift_right_sign",
    "read_file", "write_file", "write_bytes", "argument", "argument_count",
    "c_is_null", "c_string_at", "c_bytes_at", "c_bytes_to", "handle_of", "handle_value",
    "exit", "old", "result", MAIN,
];

pub fn of_declarations(files: &[File], declarations: &Declarations) -> Vec<Diagnostic> {
    let named = files.iter().flat_map(|file| &file.items).filter_map(|item| match item {
        Item::Function(function) => Some((&function.name, function.span)),
        Item::Const(constant) => Some((&constant.name.text, constant.name.span)),
        Item::Data(_) | Item::Interface(_) => None,
    });
    let reserved = named.filter(|(name, _)| RESERVED.contains(&name.as_str()));
    let mut errors: Vec<_> = reserved
        .map(|(name, span)| Diagnostic::error(BurxtProblem::Reserved { name: name.clone() }, span))
        .collect();
    for signature in &declarations.signatures {
        errors.extend(
            of_signature(signature).map(|problem| Diagnostic::error(problem, signature.written.span)),
        );
    }
    for implementation in files.iter().flat_map(|file| &file.implementations) {
        let problem = of_implementation(declarations, implementation);
        errors.extend(problem.map(|problem| Diagnostic::error(problem, implementation.class.span)));
    }
    for (_, data) in (0..).map(DataId).zip(&declarations.data).filter(|(id, _)| is_endless(declarations, *id))
    {
        errors.push(Diagnostic::error(BurxtProblem::Endless { ty: data.name.text.clone() }, data.name.span));
    }
    errors
}

fn of_signature(Signature { written, params, .. }: &Signature) -> Option<BurxtProblem> {
    if let Some(effect) = written.effects.iter().find(|it| !EFFECTS.contains(&it.as_str())) {
        return Some(BurxtProblem::UnknownEffect { effect: effect.clone() });
    }
    if let Some(effect) = written.effects.first().filter(|_| written.marks.is_pure) {
        return Some(BurxtProblem::NotPure { written: format!("touches {effect}") });
    }
    let mut mutable = written.params.iter().zip(params).filter(|(param, _)| param.is_mutable);
    mutable.find_map(|(param, ty)| match &param.name.text {
        name if written.marks.is_pure => Some(BurxtProblem::NotPure { written: format!("mutable {name}") }),
        name => ty.is_scalar().then(|| BurxtProblem::MutableScalar { name: name.clone() }),
    })
}

fn of_implementation(declarations: &Declarations, written: &Implementation) -> Option<BurxtProblem> {
    let (class, Ty::Dynamic(interface, args)) = declarations.implementation(written)? else { return None };
    let marks = |it: &Signature| it.written.params.iter().map(|param| param.is_mutable).collect::<Vec<_>>();
    declarations.interfaces[interface].methods.iter().find_map(|method| {
        let (name, ty) = (short_name(method).to_owned(), written.class.text.clone());
        let wanted = declarations.signature(method).ok()?;
        let is_met = match declarations.method(class, &name).map(|it| &declarations.signatures[it.index()]) {
            Some(own) => {
                let types = |it: &Signature| {
                    [it.params.get(1..).unwrap_or_default(), std::slice::from_ref(&it.returns)].concat()
                };
                marks(own) == marks(&wanted)
                    && types(&wanted).iter().map(|it| it.instantiate(&args)).eq(types(own))
            }
            None => declarations.function_names.contains(&*format!("{ty}.{name}")),
        };
        (!is_met).then_some(BurxtProblem::LacksMethod { ty, name })
    })
}

/// Whether it holds itself with no growable array between.
fn is_endless(declarations: &Declarations, data: DataId) -> bool {
    let fields = |data| {
        declarations.constructors_of(data).flat_map(|it| &declarations.constructors[it.index()].fields)
    };
    let mut pending: Vec<_> = fields(data).collect();
    let mut seen = FxHashSet::default();
    while let Some(ty) = pending.pop() {
        match ty {
            Ty::Data(other, _) if *other == data => return true,
            Ty::Data(other, args) => {
                pending.extend(seen.insert(*other).then(|| fields(*other)).into_iter().flatten());
                pending.extend(
                    fields(*other).filter_map(|it| if let Ty::Param(at) = it { args.get(*at) } else { None }),
                );
            }
            Ty::Tuple(_) | Ty::Array(_, Some(_)) => pending.extend(ty.parts()),
            _ => {}
        }
    }
    false
}
