//! As much of Markdown as our pages use.

pub struct Page {
    pub name: String,
    pub text: String,
    pub blocks: Vec<Block>,
    pub links: Vec<String>,
    pub anchors: Vec<String>,
}

pub struct Block {
    pub line: usize,
    /// The words after the opening fence.
    pub tag: String,
    pub text: String,
}

impl Page {
    pub fn parse(name: &str, text: &str) -> Page {
        let (mut blocks, mut links, mut headings) = (Vec::new(), Vec::new(), Vec::new());
        let mut lines = text.lines().zip(1..);
        while let Some((line, number)) = lines.next() {
            let content = line.trim_start();
            if content.starts_with("```") || content.starts_with("~~~") {
                let (fence, tag) =
                    content.split_at(content.len() - content.trim_start_matches(['`', '~']).len());
                let margin = &line[..line.len() - content.len()];
                let inside = lines.by_ref().map(|(line, _)| line).take_while(|line| line.trim() != fence);
                let text =
                    inside.flat_map(|line| [line.strip_prefix(margin).unwrap_or(line), "\n"]).collect();
                blocks.push(Block { line: number, tag: tag.trim().to_owned(), text });
                continue;
            }
            if line.starts_with('#') {
                headings.push(anchor(line.trim_start_matches('#').trim()));
            }
            let outside_code: String = line.split('`').step_by(2).collect();
            let targets = outside_code.split("](").skip(1).filter_map(|rest| rest.split_once(')'));
            links.extend(targets.map(|(target, _)| target.to_owned()));
        }
        let numbered = |(index, heading): (usize, &String)| match headings[..index]
            .iter()
            .filter(|earlier| *earlier == heading)
            .count()
        {
            0 => heading.clone(),
            repeats => format!("{heading}-{repeats}"),
        };
        let anchors = headings.iter().enumerate().map(numbered).collect();
        Page { name: name.to_owned(), text: text.to_owned(), blocks, links, anchors }
    }
}

/// As GitHub makes it.
fn anchor(heading: &str) -> String {
    let kept = |letter: &char| letter.is_alphanumeric() || "-_".contains(*letter);
    heading.to_lowercase().replace(' ', "-").chars().filter(kept).collect()
}
