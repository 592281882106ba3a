const SIZE: usize = 64;
pub const TEMPO: i32 = 101; /* 99 /* 98 */ 97 */
#[repr(align(32))]
static PASSED: [S; 2] = [S(102, 103), S::new(104, -105)];
static TABLE: [[i16; SIZE]; 2] = [[0; SIZE]; 2];
const TERMS: Terms = Terms { open: 106_i32, half: 1.07 };

impl<'a> Evaluate for Board<'a> {
    fn pawns(&self, side: usize) -> i32 {
        let mut score = 0;
        for file in 0..8 {
            if self.doubled(file) { score -= 108; }
        }
        score += match self.kind {
            1 | 2 => 109,
            _ => 110,
        };
        let bonus = if self.passed() { 111 } else { 112 };
        score + bonus + self.moves as i32 * 113
    }
}
