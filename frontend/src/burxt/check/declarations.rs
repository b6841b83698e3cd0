//! The one flat namespace of a program, and the types of all that is in it.

use flang_lang::diagnostic::problem::{BurxtProblem, Unsupported};
use flang_lang::diagnostic::{Diagnostic, Span};
use flang_lang::ir::{Constructor, ConstructorId, DataId, Field, FunctionId, Literal, Program, with_stack};
use rustc_hash::{FxHashMap, FxHashSet};

use super::constant;
use super::failure::unjudged;
use super::ty::{MAX_TYPE_SIZE, Ty};
use crate::burxt::syntax::tree::{self, File, Item, Type};
use crate::emit;

pub struct Signature<'a> {
    pub written: &'a tree::Function,
    pub params: Vec<Ty>,
    pub returns: Ty,
}

/// Only what the ir has types for. The lists are indexed by its ids.
#[derive(Default)]
pub struct Declarations<'a> {
    pub data: Vec<&'a tree::Data>,
    pub data_named: FxHashMap<&'a str, DataId>,
    pub field_types: Vec<Vec<Ty>>,
    pub signatures: Vec<Signature<'a>>,
    pub function_named: FxHashMap<&'a str, FunctionId>,
    pub constants: FxHashMap<&'a str, (Literal, Ty)>,
    /// Of every function, in the ir or not.
    pub function_names: FxHashSet<&'a str>,
}

impl<'a> Declarations<'a> {
    pub fn new(files: &'a [File], program: &mut Program, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut declarations = Self::default();
        let mut functions = Vec::new();
        let mut constants = Vec::new();
        let mut taken = FxHashSet::default();
        for item in files.iter().flat_map(|file| &file.items) {
            let (space, name, span) = match item {
                Item::Function(function) => ("function", &function.name, function.span),
                Item::Const(tree::Const { name, .. }) => ("const", &name.text, name.span),
                Item::Data(tree::Data { name, .. }) | Item::Interface(tree::Interface { name, .. }) => {
                    ("type", &name.text, name.span)
                }
            };
            // Several files may each declare the external that they call.
            let may_repeat =
                matches!(item, Item::Function(it) if matches!(it.body, Err(Unsupported::External)));
            if !taken.insert((space, name)) {
                diagnostics.extend((!may_repeat).then(|| duplicate(name, span)));
                continue;
            }
            match item {
                Item::Function(function) => functions.push(&**function),
                Item::Const(constant) => constants.push(constant),
                Item::Data(data) => declarations.data.push(data),
                Item::Interface(_) => {}
            }
        }
        declarations.keep_expressible_data(diagnostics);
        declarations.declare_data(program, diagnostics);
        functions.into_iter().for_each(|function| declarations.declare_function(function, diagnostics));
        declarations.constants = constant::evaluate_all(&constants, &declarations, diagnostics);
        declarations
    }

    /// Drops each class and enum that holds a type which the ir lacks, or one that was dropped.
    fn keep_expressible_data(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        loop {
            self.data_named = (self.data.iter().map(|it| &*it.name.text)).zip((0..).map(DataId)).collect();
            let mut kept = self.data.clone();
            kept.retain(|data| {
                let mut types = data.variants.iter().flat_map(|it| &it.fields).map(|field| &field.ty);
                let lacking = types.find(|ty| self.resolve_part(ty, &data.generics).is_none());
                let lacking =
                    lacking.map(Type::to_string).or(data.variants.is_empty().then(|| data.name.text.clone()));
                let Some(ty) = lacking else { return true };
                let (name, reason) = (data.name.text.clone(), Unsupported::Type { ty });
                diagnostics.extend(unjudged(BurxtProblem::NotJudged { name, reason }, data.name.span));
                false
            });
            if kept.len() == std::mem::replace(&mut self.data, kept.clone()).len() {
                return;
            }
        }
    }

    fn declare_data(&mut self, program: &mut Program, diagnostics: &mut Vec<Diagnostic>) {
        for (id, data) in (0..).map(DataId).zip(self.data.clone()) {
            diagnostics.extend(repeated(data.variants.iter().map(|variant| &variant.name)));
            let mut constructors = Vec::new();
            for variant in &data.variants {
                diagnostics.extend(repeated(variant.fields.iter().map(|field| &field.name)));
                let resolve = |field: &tree::Field| self.resolve_part(&field.ty, &data.generics);
                let types: Vec<_> = variant.fields.iter().filter_map(resolve).collect();
                let field = |(field, ty): (&tree::Field, &Ty)| Field {
                    name: program.names.get_or_intern(&field.name.text),
                    ty: ty.to_ir(),
                    optional: false,
                };
                let fields = variant.fields.iter().zip(&types).map(field).collect();
                constructors.push(ConstructorId(program.constructors.len() as u32));
                let name = program.names.get_or_intern(&variant.name.text);
                program.constructors.push(Constructor { name, data: id, fields });
                self.field_types.push(types);
            }
            let name = program.names.get_or_intern(&data.name.text);
            program.data.push(emit::data(name, data.is_class, constructors));
        }
    }

    fn declare_function(&mut self, written: &'a tree::Function, diagnostics: &mut Vec<Diagnostic>) {
        self.function_names.insert(&written.name);
        diagnostics.extend(repeated(written.params.iter().map(|param| &param.name)));
        let resolve = |ty: &Type| self.resolve(ty, &written.generics).ok_or_else(|| ty.to_string());
        let params: Result<Vec<_>, _> = written.params.iter().map(|param| resolve(&param.ty)).collect();
        match params.and_then(|params| Ok(Signature { written, params, returns: resolve(&written.returns)? }))
        {
            Ok(signature) => {
                self.function_named.insert(&written.name, FunctionId(self.signatures.len() as u32));
                self.signatures.push(signature);
            }
            Err(ty) => {
                let (name, reason) = (written.name.clone(), Unsupported::Type { ty });
                diagnostics.extend(unjudged(BurxtProblem::NotJudged { name, reason }, written.span));
            }
        }
    }

    /// The type of a parameter, a result or a variable.
    pub fn resolve(&self, written: &Type, generics: &[String]) -> Option<Ty> {
        match written {
            Type::Array(item, length) => {
                Some(Ty::Array(Box::new(self.resolve_part(item, generics)?), *length))
            }
            _ => self.resolve_part(written, generics),
        }
    }

    /// A fixed length becomes a precondition, which the inside of another type cannot have.
    fn resolve_part(&self, written: &Type, generics: &[String]) -> Option<Ty> {
        let part = |ty: &Type| with_stack(|| self.resolve_part(ty, generics));
        let ty = match written {
            Type::Decimal(scale, mode) => Ty::Decimal(*scale, *mode),
            Type::Array(item, None) => Ty::Array(Box::new(part(item)?), None),
            Type::Array(_, Some(_)) | Type::Dynamic(_) | Type::Tuple(_) => return None,
            Type::Named(name, args) => match (&**name, generics.iter().rposition(|it| it == name), &args[..])
            {
                ("Int", _, []) => Ty::Int,
                ("Bool", _, []) => Ty::Bool,
                ("String", _, []) => Ty::Text,
                (_, Some(position), []) => Ty::Param(position),
                _ => {
                    let takes_args = |id: &&DataId| self.data[id.index()].generics.len() == args.len();
                    let id = self.data_named.get(&**name).filter(takes_args)?;
                    Ty::Data(*id, args.iter().map(part).collect::<Option<_>>()?)
                }
            },
        };
        (ty.size() < MAX_TYPE_SIZE).then_some(ty)
    }
}

fn duplicate(name: &str, span: Span) -> Diagnostic {
    Diagnostic::error(BurxtProblem::Duplicate { name: name.to_owned() }, span)
}

fn repeated<'n>(mut names: impl Iterator<Item = &'n tree::Name>) -> Option<Diagnostic> {
    let mut seen = FxHashSet::default();
    names.find(|name| !seen.insert(&name.text)).map(|name| duplicate(&name.text, name.span))
}
