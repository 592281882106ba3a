// What the server sends. The Go types of the same names say what the fields mean.

interface Frame { fen: string; uci: string; san: string; number: string; check: string }
interface Score { text: string; share: number }
interface Mark { kind: string; from: string; to: string; ring?: string; text: string }
interface Part { term: string; meaning: string; centipawns: number }
interface PartGroup { name: string; centipawns: number; parts: Part[] }
interface EngineLine { line: number; lines: number; depth: number; nodes: number; score: Score; frames: Frame[] }
interface ShownLine { frames: Frame[]; score: Score }
interface DepthStep { score: Score; bestScore: Score; best: Frame; sees: boolean; note: string; caveat: string }
interface TreeNode { name: string; value: number; children: TreeNode[] }
interface TreeStep { event: string; node: string; alpha: number | null; beta: number | null; value: number | null; text: string }
interface Step { uci: string; san: string; number: string; glyphs?: number[]; comment?: string; variations?: Line[] }
interface Line { comment?: string; steps: Step[] }
interface Study { pgn: string; plain: boolean; main: Line; tags: [string, string][]; result: string; more: boolean }

interface Standing {
  frames: Frame[];
  ply: number;
  legal: string[];
  result: string;
  ending: string;
  marks: Mark[];
  static: Score;
  groups: PartGroup[];
  study?: Study;
}

interface GameData {
  id: number;
  frames: Frame[];
  scores: (Score | null)[];
  glyphs: Record<number, string>;
  notes: Record<number, { finding: number; text: string; better: string }>;
  ply: number;
  black: boolean;
}

interface FindingData {
  black: boolean;
  left: ShownLine;
  real: ShownLine;
  better: ShownLine;
  curve: DepthStep[];
  horizon: number;
  fooled: boolean;
  depth: number;
  ply: number;
}

interface Exercise { id: number; task: string; key: string; prompt: string; blunder: string; legal: string[]; answer: Frame[]; reason: string }
interface Attempt { frame: Frame; same: boolean; works: boolean; why: string }

interface PlayData {
  standing: Standing;
  black: boolean;
  opponent: string;
  depth: number;
  quiescence: boolean;
  weights: string;
  weightsName: string;
  end: string;
}

// What the scripts pass among themselves.

/** An arrow for a move as UCI writes it. The tone is a colour of the style sheet. */
interface Arrow { move: string; tone: string; thin?: boolean; ring?: string }
type Fields = Record<string, string | number | boolean>;
