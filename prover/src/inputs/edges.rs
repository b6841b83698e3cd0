//! Small values and edge values of every type, in a fixed order, simplest first.

use std::collections::VecDeque;
use std::rc::Rc;

use flang_lang::ir::{Type, Value, with_stack};
use rustc_hash::FxHashSet;

use super::domain::{Domain, Part, Size};

impl Domain<'_> {
    /// Up to `limit` ways to fill all of `parts`.
    pub fn edge_rows(&mut self, parts: &[Part], limit: usize) -> Vec<Vec<Value>> {
        let columns: Vec<Rc<[Value]>> = parts.iter().map(|part| self.edges_of_part(part)).collect();
        let lengths: Vec<usize> = columns.iter().map(|column| column.len()).collect();
        let row = |choice: Vec<usize>| choice.iter().zip(&columns).map(|(at, it)| it[*at].clone()).collect();
        choices(&lengths, limit).into_iter().map(row).collect()
    }

    fn edges_of_part(&mut self, part: &Part) -> Rc<[Value]> {
        let present = self.edges(&part.ty, part.size);
        if !part.is_optional {
            return present;
        }
        let (simplest, others) = present.split_at(present.len().min(1));
        [&[Value::Absent], simplest, &[Value::Nothing], others].concat().into()
    }

    fn edges(&mut self, ty: &Type, size: Size) -> Rc<[Value]> {
        let key = (ty.clone(), size);
        if let Some(known) = self.known_edges.get(&key) {
            return Rc::clone(known);
        }
        let limit = 12 * (size * size + 1);
        let groups: Vec<Vec<Value>> = with_stack(|| match ty {
            Type::List(item) => (0..=3)
                .map(|length| {
                    let items = vec![Part::required(Type::clone(item), size.saturating_sub(1)); length];
                    self.edge_rows(&items, limit / length.max(1)).into_iter().map(Value::list).collect()
                })
                .collect(),
            Type::Data(..) | Type::Function(..) => (self.builders(ty, size).into_iter())
                .map(|(it, parts)| {
                    self.edge_rows(&parts, limit).into_iter().map(|row| it.build(row)).collect()
                })
                .collect(),
            _ => self.literals.edges(ty).into_iter().map(|edge| vec![edge]).collect(),
        });
        // Taking from the groups in turn gives every constructor and length its place near the front.
        let limit = limit.max(groups.len());
        let in_turn = (0..limit).flat_map(|at| groups.iter().filter_map(move |group| group.get(at)));
        let edges: Rc<[Value]> = in_turn.take(limit).cloned().collect();
        self.known_edges.insert(key, Rc::clone(&edges));
        edges
    }
}

/// Up to `limit` distinct ways to choose one position below each of `lengths`. Those that stay near
/// the front alternate with those that sweep through each column, which alone reach its far end.
fn choices(lengths: &[usize], limit: usize) -> Vec<Vec<usize>> {
    if lengths.contains(&0) {
        return Vec::new();
    }
    let (mut near, mut sweeping) = (near_the_front(lengths), sweep(lengths));
    let mut seen = FxHashSet::default();
    let mut chosen = Vec::new();
    // The first source holds every choice, so the end of it is the end of both.
    while chosen.len() < limit
        && let Some(choice) = near.find(|choice| seen.insert(choice.clone()))
    {
        chosen.push(choice);
        chosen.extend(sweeping.find(|choice| seen.insert(choice.clone())));
    }
    chosen.truncate(limit);
    chosen
}

/// Every choice, by the rising sum of its positions.
fn near_the_front(lengths: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    // Raising only columns from the last one raised onward reaches each choice once.
    let mut pending = VecDeque::from([(vec![0; lengths.len()], 0)]);
    std::iter::from_fn(move || {
        let (choice, first) = pending.pop_front()?;
        for column in (first..lengths.len()).filter(|column| choice[*column] + 1 < lengths[*column]) {
            let mut raised = choice.clone();
            raised[column] += 1;
            pending.push_back((raised, column));
        }
        Some(choice)
    })
}

/// Each position in all columns at once, and then in each alone, beside first and second values.
fn sweep(lengths: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    let all_at = |position: usize| lengths.iter().map(|length| position % length).collect::<Vec<_>>();
    (0..lengths.iter().copied().max().unwrap_or(0)).flat_map(move |position| {
        let columns = (0..lengths.len()).filter(move |column| position < lengths[*column]);
        let alone = columns.flat_map(move |column| {
            [all_at(0), all_at(1)].map(|mut choice| {
                choice[column] = position;
                choice
            })
        });
        [all_at(position)].into_iter().chain(alone)
    })
}
