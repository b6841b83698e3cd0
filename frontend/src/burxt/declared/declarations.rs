//! The one flat namespace of a program, and the types of all that is in it.

use std::ops::Range;

use flang_lang::diagnostic::problem::{BurxtProblem, Unsupported};
use flang_lang::diagnostic::{Diagnostic, Span};
use flang_lang::ir::{ConstructorId, DataId, FunctionId, Literal, with_stack};
use rustc_hash::{FxHashMap, FxHashSet};

use super::constant;
use super::failure::unjudged;
use super::ty::{MAX_TYPE_SIZE, Ty};
use crate::burxt::syntax::tree::{self, File, Generic, Item, Type};

/// The integer types of C, which are `Int` to a caller.
const C_INTEGERS: [(&str, (i64, i64)); 5] = [
    ("CInt", (i32::MIN as i64, i32::MAX as i64)),
    ("i32", (i32::MIN as i64, i32::MAX as i64)),
    ("u8", (0, u8::MAX as i64)),
    ("u32", (0, u32::MAX as i64)),
    ("u64", (0, i64::MAX)),
];

pub struct Signature<'a> {
    pub written: &'a tree::Function,
    /// With the bounds that its class gives them.
    pub generics: Vec<Generic>,
    pub params: Vec<Ty>,
    pub returns: Ty,
}

pub struct Constructor<'a> {
    pub written: &'a tree::Variant,
    pub data: DataId,
    pub fields: Vec<Ty>,
}

/// Only what has types that are known. The lists are indexed by the ids of the ir.
#[derive(Default)]
pub struct Declarations<'a> {
    pub data: Vec<&'a tree::Data>,
    pub data_named: FxHashMap<&'a str, DataId>,
    pub constructors: Vec<Constructor<'a>>,
    constructors_by_data: Vec<Range<u32>>,
    pub interfaces: Vec<&'a tree::Interface>,
    /// A class, and a `dynamic` type over that class's type parameters.
    pub implementations: Vec<(DataId, Ty)>,
    pub signatures: Vec<Signature<'a>>,
    pub function_named: FxHashMap<&'a str, FunctionId>,
    pub constants: FxHashMap<&'a str, (Literal, Ty)>,
    /// Of every function, in the ir or not.
    pub function_names: FxHashSet<&'a str>,
}

impl<'a> Declarations<'a> {
    pub fn new(
        files: &'a [File],
        main: Option<&'a tree::Function>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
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
            let may_repeat = matches!(item, Item::Function(it) if it.body.is_none());
            if !taken.insert((space, name)) {
                diagnostics.extend((!may_repeat).then(|| duplicate(name, span)));
                continue;
            }
            match item {
                Item::Function(function) => functions.push(&**function),
                Item::Const(constant) => constants.push(constant),
                Item::Data(data) => declarations.data.push(data),
                Item::Interface(interface) => declarations.interfaces.push(interface),
            }
        }
        declarations.keep_expressible_data(diagnostics);
        declarations.declare_data(diagnostics);
        let implementations = files.iter().flat_map(|file| &file.implementations);
        declarations.implementations =
            implementations.filter_map(|it| declarations.implementation(it)).collect();
        functions
            .into_iter()
            .chain(main)
            .for_each(|function| declarations.declare_function(function, diagnostics));
        declarations.constants = constant::evaluate_all(&constants, &declarations, diagnostics);
        declarations
    }

    /// Drops each class and enum that holds an unknown type, or one that was dropped.
    fn keep_expressible_data(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        loop {
            self.data_named = (self.data.iter().map(|it| &*it.name.text)).zip((0..).map(DataId)).collect();
            let mut kept = self.data.clone();
            kept.retain(|data| {
                let mut types = data.variants.iter().flat_map(|it| &it.fields).map(|field| &field.ty);
                let lacking = types.find(|ty| self.resolve(ty, &data.generics).is_none());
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

    fn declare_data(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        for (id, data) in (0..).map(DataId).zip(self.data.clone()) {
            diagnostics.extend(repeated(data.variants.iter().map(|variant| &variant.name)));
            let first = self.constructors.len() as u32;
            for written in &data.variants {
                diagnostics.extend(repeated(written.fields.iter().map(|field| &field.name)));
                let fields =
                    written.fields.iter().filter_map(|it| self.resolve(&it.ty, &data.generics)).collect();
                self.constructors.push(Constructor { written, data: id, fields });
            }
            self.constructors_by_data.push(first..self.constructors.len() as u32);
        }
    }

    pub fn implementation(&self, written: &tree::Implementation) -> Option<(DataId, Ty)> {
        let interface = self.resolve(&written.interface, &written.generics);
        Some((
            *self.data_named.get(&*written.class.text)?,
            interface.filter(|it| matches!(it, Ty::Dynamic(..)))?,
        ))
    }

    fn declare_function(&mut self, written: &'a tree::Function, diagnostics: &mut Vec<Diagnostic>) {
        self.function_names.insert(&written.name);
        diagnostics.extend(repeated(written.params.iter().map(|param| &param.name)));
        match self.signature(written) {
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

    /// The error is a type that is not known.
    pub fn signature(&self, written: &'a tree::Function) -> Result<Signature<'a>, String> {
        let mut generics = written.generics.clone();
        let class = written.owner.as_deref().and_then(|owner| self.data_named.get(owner));
        for (own, declared) in
            generics.iter_mut().zip(class.into_iter().flat_map(|it| &self.data[it.index()].generics))
        {
            own.bound = own.bound.take().or_else(|| declared.bound.clone());
        }
        let resolve = |ty: &Type| match ty {
            _ if written.body.is_none() && c_range(ty).is_some() => Ok(Ty::Int),
            Type::Named(name, _) if written.body.is_none() && name == "CDouble" => Ok(Ty::Int),
            _ => self.resolve(ty, &generics).ok_or_else(|| ty.to_string()),
        };
        let params = written.params.iter().map(|param| resolve(&param.ty)).collect::<Result<_, _>>()?;
        Ok(Signature { written, params, returns: resolve(&written.returns)?, generics })
    }

    pub fn resolve(&self, written: &Type, generics: &[Generic]) -> Option<Ty> {
        let part = |ty: &Type| with_stack(|| self.resolve(ty, generics));
        let parts = |types: &[Type]| types.iter().map(part).collect::<Option<Vec<_>>>();
        let ty = match written {
            Type::Decimal(scale, mode) => Ty::Decimal(*scale, *mode),
            Type::Array(item, length) => Ty::Array(Box::new(part(item)?), *length),
            Type::Tuple(items) => Ty::Tuple(parts(items)?),
            Type::Dynamic(interface) => part(interface).filter(|it| matches!(it, Ty::Dynamic(..)))?,
            Type::Named(name, args) => {
                let param = generics.iter().rposition(|it| it.name == *name);
                match (&**name, param, self.data_named.get(&**name), &args[..]) {
                    ("Int", .., []) => Ty::Int,
                    ("Bool", .., []) => Ty::Bool,
                    ("String", .., []) => Ty::Text,
                    ("CPointer", .., []) => Ty::Pointer,
                    (_, Some(position), _, []) => Ty::Param(position),
                    (_, _, Some(id), _) if self.data[id.index()].generics.len() == args.len() => {
                        Ty::Data(*id, parts(args)?)
                    }
                    ("Handle", _, None, [held]) => Ty::Handle(Box::new(part(held)?)),
                    _ => {
                        let is_meant =
                            |it: &&tree::Interface| it.name.text == *name && it.generics.len() == args.len();
                        Ty::Dynamic(self.interfaces.iter().position(is_meant)?, parts(args)?)
                    }
                }
            }
        };
        (ty.size() < MAX_TYPE_SIZE).then_some(ty)
    }

    pub fn constructors_of(&self, data: DataId) -> impl Iterator<Item = ConstructorId> + use<> {
        self.constructors_by_data[data.index()].clone().map(ConstructorId)
    }

    pub fn class_constructor(&self, class: DataId) -> ConstructorId {
        ConstructorId(self.constructors_by_data[class.index()].start)
    }

    /// In a value whose type has these arguments.
    pub fn field_types(&self, constructor: ConstructorId, type_args: &[Ty]) -> Vec<Ty> {
        self.constructors[constructor.index()].fields.iter().map(|ty| ty.instantiate(type_args)).collect()
    }

    /// Those of a class or a tuple.
    pub fn fields_of(&self, ty: &Ty) -> Vec<Ty> {
        match ty {
            Ty::Data(data, args) if self.data[data.index()].is_class => {
                self.field_types(self.class_constructor(*data), args)
            }
            Ty::Tuple(items) => items.clone(),
            _ => Vec::new(),
        }
    }

    /// Whether `ty`, or the type of something in a value of it, is sought. Inside a generic class, the fields keep
    /// that class's type parameters.
    pub fn holds(&self, ty: &Ty, is_sought: &dyn Fn(&Ty) -> bool) -> bool {
        let mut pending = vec![ty];
        let mut seen = FxHashSet::default();
        while let Some(ty) = pending.pop() {
            match ty {
                _ if is_sought(ty) => return true,
                Ty::Dynamic(..) | Ty::Handle(_) => continue,
                Ty::Data(data, _) if seen.insert(*data) => {
                    pending.extend(
                        self.constructors_of(*data).flat_map(|it| &self.constructors[it.index()].fields),
                    );
                }
                _ => {}
            }
            pending.extend(ty.parts());
        }
        false
    }

    /// The `dynamic` types that a value of type `ty` can be made into.
    pub fn interfaces_of<'d>(&'d self, ty: &'d Ty) -> impl Iterator<Item = Ty> + 'd {
        let own = self
            .implementations
            .iter()
            .filter(move |(class, _)| matches!(ty, Ty::Data(it, _) if it == class));
        own.map(|(_, interface)| interface.instantiate(ty.parts()))
    }

    pub fn method(&self, class: DataId, name: &str) -> Option<FunctionId> {
        self.function_named.get(&*format!("{}.{name}", self.data[class.index()].name.text)).copied()
    }
}

pub fn c_range(written: &Type) -> Option<(i64, i64)> {
    let Type::Named(name, _) = written else { return None };
    C_INTEGERS.into_iter().find(|(known, _)| known == name).map(|(_, range)| range)
}

/// Of a method, without its class.
pub fn short_name(method: &tree::Function) -> &str {
    method.name.rsplit('.').next().unwrap_or_default()
}

fn duplicate(name: &str, span: Span) -> Diagnostic {
    Diagnostic::error(BurxtProblem::Duplicate { name: name.to_owned() }, span)
}

fn repeated<'n>(mut names: impl Iterator<Item = &'n tree::Name>) -> Option<Diagnostic> {
    let mut seen = FxHashSet::default();
    names.find(|name| !seen.insert(&name.text)).map(|name| duplicate(&name.text, name.span))
}
