@SuppressWarnings("99")
public class Eval extends Base {
	private static final int SIZE = 64;
	private static final int TEMPO = oe(101, 102);
	private static final int[][] MOBILITY = {{}, {103, 104, 105}};
	private static final float[] SHARES = {0, 1.06f, 1.07f};
	private final int[] sums = new int[SIZE];
	static int outpost;

	static {
		outpost = 108;
	}

	@Override
	public int pawns(Board board) throws Failure {
		int score = 0;
		for (int file : board.files()) {
			score -= board.isolated(file) ? 109 : 0;
		}
		return score + (board.moves * 110 >>> 3);
	}
}
