//! Burxt's types in the ir, and the records and sums that lowering makes up.

use flang_lang::diagnostic::Span;
use flang_lang::ir::{
    Constructor, ConstructorId, DataId, ExprId, ExprKind, Field, INT, Program, REFERENCE, Type,
};
use rustc_hash::FxHashMap;

use super::Body;
use crate::burxt::declared::{Declarations, Ty};
use crate::emit;

/// The name of a variant, and its fields with their types.
pub type Variant<'v> = (&'v str, Vec<(String, Type)>);

#[derive(Default)]
pub struct Types {
    /// By name. Each has a type parameter for each field, so the name says all about it.
    made_up: FxHashMap<String, DataId>,
}

impl Types {
    /// The declared types get the ids that `declarations` has given them.
    pub fn declare(declarations: &Declarations, program: &mut Program) -> Types {
        for (id, data) in (0..).map(DataId).zip(&declarations.data) {
            let name = program.names.get_or_intern(&data.name.text);
            program.data.push(emit::data(name, data.is_class, declarations.constructors_of(id).collect()));
        }
        for constructor in &declarations.constructors {
            let name = program.names.get_or_intern(&constructor.written.name.text);
            program.constructors.push(Constructor { name, data: constructor.data, fields: Vec::new() });
        }
        let mut types = Types::default();
        for (at, constructor) in declarations.constructors.iter().enumerate() {
            for (field, ty) in constructor.written.fields.iter().zip(&constructor.fields) {
                let name = program.names.get_or_intern(&field.name.text);
                let ty = types.of(program, ty);
                program.constructors[at].fields.push(Field { name, ty, optional: false });
            }
        }
        types
    }

    pub fn of(&mut self, program: &mut Program, ty: &Ty) -> Type {
        let mut parts: Vec<_> = ty.parts().iter().map(|part| self.of(program, part)).collect();
        match ty {
            Ty::Int => Type::Word(INT),
            Ty::Bool => Type::Bool,
            Ty::Text => Type::Text,
            Ty::Decimal(scale, _) => Type::Decimal(*scale),
            Ty::Array(..) => Type::list_of(parts.remove(0)),
            Ty::Data(data, _) => Type::Data(*data, parts.into()),
            Ty::Tuple(_) => self.record(program, (0..).map(|at| at.to_string()).zip(parts).collect()),
            Ty::Param(position) => Type::Param(*position as u32),
            // The logic knows nothing of a reference, and what a run has in its place is put there by a cast.
            Ty::Dynamic(..) | Ty::Handle(_) | Ty::Pointer => {
                self.data(program, vec![(REFERENCE, Vec::new())])
            }
        }
    }

    /// One whose name is empty.
    pub fn record(&mut self, program: &mut Program, fields: Vec<(String, Type)>) -> Type {
        self.data(program, vec![("", fields)])
    }

    pub fn data(&mut self, program: &mut Program, variants: Vec<Variant>) -> Type {
        let describe = |(name, fields): &Variant| match &fields[..] {
            [] => (*name).to_owned(),
            _ => format!("{name}({})", fields.iter().map(|(name, _)| &**name).collect::<Vec<_>>().join(", ")),
        };
        let name = variants.iter().map(describe).collect::<Vec<_>>().join(" | ");
        let data = *self.made_up.entry(name.clone()).or_insert_with(|| {
            let data = DataId(program.data.len() as u32);
            let mut params = (0..).map(Type::Param);
            let mut constructors = Vec::new();
            for (name, fields) in &variants {
                let field = |((name, _), ty): (&(String, Type), Type)| Field {
                    name: program.names.get_or_intern(name),
                    ty,
                    optional: false,
                };
                let fields = fields.iter().zip(&mut params).map(field).collect();
                constructors.push(ConstructorId(program.constructors.len() as u32));
                program.constructors.push(Constructor {
                    name: program.names.get_or_intern(name),
                    data,
                    fields,
                });
            }
            program.data.push(emit::data(
                program.names.get_or_intern(name),
                variants.len() == 1,
                constructors,
            ));
            data
        });
        Type::Data(data, variants.into_iter().flat_map(|(_, fields)| fields).map(|(_, ty)| ty).collect())
    }
}

impl Body<'_, '_> {
    pub(super) fn record_type(&mut self, fields: Vec<(String, Type)>) -> Type {
        self.out.types.record(&mut self.out.program, fields)
    }

    pub(super) fn sum_type(&mut self, variants: Vec<Variant>) -> Type {
        self.out.types.data(&mut self.out.program, variants)
    }

    pub(super) fn constructor(&self, ty: &Type, position: usize) -> ConstructorId {
        let Type::Data(data, _) = ty else { unreachable!("only a record or a sum has constructors") };
        self.out.program[*data].constructors[position]
    }

    pub(super) fn field_type(&self, constructor: ConstructorId, position: usize, owner: &Type) -> Type {
        self.out.program[constructor].fields[position].ty.instantiate(&Vec::from_iter(owner.parts().cloned()))
    }

    pub(super) fn construct(
        &mut self,
        constructor: ConstructorId,
        values: Vec<ExprId>,
        ty: Type,
        span: Span,
    ) -> ExprId {
        self.node(
            ExprKind::Construct { constructor, fields: values.into_iter().enumerate().collect() },
            ty,
            span,
        )
    }

    pub(super) fn field(&mut self, record: ExprId, position: usize, span: Span) -> ExprId {
        let owner = self.type_of(record);
        let constructor = self.constructor(&owner, 0);
        let ty = self.field_type(constructor, position, &owner);
        self.node(ExprKind::Field { record, constructor, position }, ty, span)
    }
}
