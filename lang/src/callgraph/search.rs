//! The two searches of a graph, each with an order of results that verdicts depend on.

use std::hash::Hash;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashSet;

/// `nodes` and all that they lead to, nearest first.
pub fn breadth_first<T: Copy + Eq + Hash, I: IntoIterator<Item = T>>(
    mut nodes: Vec<T>,
    mut successors: impl FnMut(T) -> I,
) -> Vec<T> {
    let mut seen: FxHashSet<T> = nodes.iter().copied().collect();
    let mut next = 0;
    while let Some(&node) = nodes.get(next) {
        nodes.extend(successors(node).into_iter().filter(|other| seen.insert(*other)));
        next += 1;
    }
    nodes
}

/// The strongly connected components of a graph on `0..nodes`, each sorted, and each after those
/// that it points to. Apart from that, they keep the order of their first nodes.
pub fn strong_components(nodes: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), ()>::new();
    for _ in 0..nodes {
        graph.add_node(());
    }
    graph.extend_with_edges(edges.into_iter().map(|(from, to)| (NodeIndex::new(from), NodeIndex::new(to))));

    // Unlike petgraph's Tarjan, its Kosaraju does not recurse.
    let components = kosaraju_scc(&graph);
    let mut component_of = vec![0; nodes];
    for (at, members) in components.iter().enumerate() {
        members.iter().for_each(|member| component_of[member.index()] = at);
    }

    // A component is due no later than the first node that depends on it.
    let mut due = vec![usize::MAX; components.len()];
    for (at, members) in components.iter().enumerate().rev() {
        due[at] = members.iter().map(|member| member.index()).fold(due[at], usize::min);
        for target in members.iter().flat_map(|member| graph.neighbors(*member)) {
            let target = component_of[target.index()];
            due[target] = due[target].min(due[at]);
        }
    }
    let mut ordered: Vec<_> = due.into_iter().zip(components).collect();
    ordered.sort_by_key(|(due, _)| *due);
    ordered.iter_mut().for_each(|(_, members)| members.sort_unstable());
    ordered.into_iter().map(|(_, members)| members.into_iter().map(NodeIndex::index).collect()).collect()
}
