//! Renders boards as SVG. The pieces are paths, so they need no chess font.
//!
//! The image has no `id`, style sheet or script, so several can be inlined in one HTML page.

use super::shape::{Arrow, Circle, ShapeColor};
use super::view::BoardView;
use crate::chess::{Board, Color, Piece, Role, Square};

const SQUARE_SIZE: usize = 40;
const MARGIN: usize = 20;
const IMAGE_SIZE: usize = 8 * SQUARE_SIZE + 2 * MARGIN;

/// Returns an SVG image of `board`, with the `marked` squares tinted.
///
/// ```
/// let image = stamma::draw::svg(&stamma::Board::START, &[stamma::Square::E2]);
/// assert!(image.starts_with("<svg") && image.contains("white pawn on e2"));
/// ```
pub fn svg(board: &Board, marked: &[Square]) -> String {
    BoardView::new(*board).marks(marked.iter().copied()).to_svg()
}

impl BoardView {
    /// Returns an SVG image, 360 pixels square.
    ///
    /// Marked squares are tinted, and a disc in the right margin shows the side to move. Each
    /// piece, arrow and circle has a `<title>` that describes it.
    pub fn to_svg(&self) -> String {
        let mut elements = vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {IMAGE_SIZE} {IMAGE_SIZE}" width="{IMAGE_SIZE}" height="{IMAGE_SIZE}" role="img">"#
            ),
            "<title>Chess diagram</title>".into(),
            format!(r##"<rect width="{IMAGE_SIZE}" height="{IMAGE_SIZE}" fill="#2f2a26"/>"##),
        ];
        elements.extend(Square::ALL.map(|square| self.render_square(square)));
        elements.push(self.render_coordinates());
        elements.extend(self.turn.map(|turn| self.render_turn(turn)));
        elements.extend(self.circles.iter().map(|&circle| self.render_circle(circle)));
        elements.push(
            r#"<g stroke-width="1.3" stroke-linejoin="round" stroke-linecap="round">"#.into(),
        );
        elements
            .extend(self.board.pieces().map(|(square, piece)| self.render_piece(square, piece)));
        elements.push("</g>".into());
        elements.extend(self.arrows.iter().map(|&arrow| self.render_arrow(arrow)));
        elements.push("</svg>".into());
        elements.join("\n")
    }

    /// Returns the image coordinates of the top left corner of `square`.
    fn compute_corner(&self, square: Square) -> (usize, usize) {
        let (column, row) = self.locate_square(square);
        (MARGIN + SQUARE_SIZE * column, MARGIN + SQUARE_SIZE * row)
    }

    fn compute_center(&self, square: Square) -> (usize, usize) {
        let (x, y) = self.compute_corner(square);
        (x + SQUARE_SIZE / 2, y + SQUARE_SIZE / 2)
    }

    fn render_square(&self, square: Square) -> String {
        let (x, y) = self.compute_corner(square);
        let fill_colors = if self.marked.contains(square) {
            ["#c9b03c", "#eee07a"]
        } else {
            ["#a9825c", "#ecdab9"]
        };
        let fill = fill_colors[usize::from(square.is_light())];
        format!(
            r#"<rect x="{x}" y="{y}" width="{SQUARE_SIZE}" height="{SQUARE_SIZE}" fill="{fill}"/>"#
        )
    }

    fn render_coordinates(&self) -> String {
        let mut group = String::from(
            r##"<g font-family="sans-serif" font-size="12" text-anchor="middle" fill="#e8e0d4">"##,
        );
        // The a1-h8 diagonal has one square of each file and of each rank.
        for square in Square::ALL.into_iter().step_by(9) {
            let ((x, y), file, rank) = (self.compute_center(square), square.file(), square.rank());
            group += &format!("\n<text x=\"{x}\" y=\"{}\">{file}</text>", IMAGE_SIZE - 6);
            group += &format!("\n<text x=\"{}\" y=\"{}\">{rank}</text>", MARGIN / 2, y + 4);
        }
        group + "\n</g>"
    }

    fn render_turn(&self, turn: Color) -> String {
        let (_, y) = self.compute_center([Square::H1, Square::H8][turn as usize]);
        let (x, fill) = (IMAGE_SIZE - MARGIN / 2, ["#fff", "#000"][turn as usize]);
        format!(
            r##"<circle cx="{x}" cy="{y}" r="6" fill="{fill}" stroke="#e8e0d4" stroke-width="1.3"><title>{turn} to move</title></circle>"##
        )
    }

    fn render_piece(&self, square: Square, piece: Piece) -> String {
        let (x, y) = self.compute_corner(square);
        let (fill, detail_color) = [("#fff", "#111"), ("#2b2b2b", "#ddd")][piece.color as usize];
        let (outline, details) = lookup_piece_paths(piece.role);
        format!(
            r##"<g transform="translate({x} {y})"><title>{piece} on {square}</title><path d="{outline}M10 35v-2q0-2 2-2h16q2 0 2 2v2z" fill="{fill}" stroke="#111"/><path d="{details}M13 31h14" fill="none" stroke="{detail_color}"/></g>"##
        )
    }

    fn render_circle(&self, Circle { square, color }: Circle) -> String {
        let ((x, y), (color_name, stroke)) =
            (self.compute_center(square), lookup_shape_color(color));
        format!(
            r#"<circle cx="{x}" cy="{y}" r="18" fill="none" stroke="{stroke}" stroke-width="3.5" opacity=".85"><title>{color_name} circle on {square}</title></circle>"#
        )
    }

    /// Draws the arrow along the x axis, then rotates it about the center of its origin.
    fn render_arrow(&self, Arrow { from, to, color }: Arrow) -> String {
        /// The distance from the center of the origin to the tail, which leaves its piece visible.
        const TAIL_OFFSET: f64 = 12.0;
        const HEAD_LENGTH: f64 = 15.0;
        let ((x, y), (to_x, to_y)) = (self.compute_center(from), self.compute_center(to));
        let (delta_x, delta_y) = (to_x as f64 - x as f64, to_y as f64 - y as f64);
        let (angle, head_start) =
            (delta_y.atan2(delta_x).to_degrees(), delta_x.hypot(delta_y) - HEAD_LENGTH);
        let (color_name, fill) = lookup_shape_color(color);
        format!(
            r#"<path transform="translate({x} {y}) rotate({angle:.2})" d="M{TAIL_OFFSET} -3H{head_start:.1}v-6l{HEAD_LENGTH} 9-{HEAD_LENGTH} 9v-6H{TAIL_OFFSET}z" fill="{fill}" opacity=".8"><title>{color_name} arrow from {from} to {to}</title></path>"#
        )
    }
}

/// Returns the name and the RGB value of `color`.
fn lookup_shape_color(color: ShapeColor) -> (&'static str, &'static str) {
    match color {
        ShapeColor::Green => ("green", "#15781b"),
        ShapeColor::Red => ("red", "#c01c1c"),
        ShapeColor::Yellow => ("yellow", "#ffb300"),
        ShapeColor::Blue => ("blue", "#1557c0"),
    }
}

/// Returns the path data of the outline above the base, and of the detail lines, for one square.
fn lookup_piece_paths(role: Role) -> (&'static str, &'static str) {
    match role {
        Role::Pawn => {
            ("M14 31q4-5 4-10h-3v-2l2.5-1.5a4.7 4.7 0 1 1 5 0l2.5 1.5v2h-3q0 5 4 10z", "")
        }
        Role::Knight => (
            "M13 31q0-5 6-11-3 0-6 3l-3 0-2-3 6-9 1-5 3 3q12 1 10 22z",
            "M15.5 13.5h.3M21 12q5 4 4.5 14",
        ),
        Role::Bishop => {
            ("M14 31l3-6q-8-7 2-16a2 2 0 1 1 2 0q10 9 2 16l3 6z", "M20 15v6M17 18h6M17.5 25h5")
        }
        Role::Rook => ("M13 31l1.5-15-3.5-3v-6h4v3h3v-3h4v3h3v-3h4v6l-3.5 3 1.5 15z", "M15.5 16h9"),
        Role::Queen => {
            ("M13 31l-7-19 7.5 8-.5-13 5 11 2-13 2 13 5-11-.5 13 7.5-8-7 19z", "M13 26q7-2 14 0")
        }
        Role::King => (
            "M13 31l-1-4q-8-9-1-12 4-1 7.5 2v-7h-3v-3h3v-3h3v3h3v3h-3v7q3.5-3 7.5-2 7 3-1 12l-1 4z",
            "M13.5 26.5q6.5-2 13 0M20 19v6",
        ),
    }
}
