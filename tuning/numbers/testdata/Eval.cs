namespace Engine;

public sealed class Eval
{
    private const int Tempo = 101; // 99
    public static int Outpost { get; set; } = 102;
    public static int Shield => 103;
    public static short[] Passed { get; } = { 104, 105, 106 };
    static ReadOnlySpan<int> Storm => [107, 108, 109];
    static readonly int[,] Threat = new int[2, 3]
    {
        { 110, 111, 112 },
        { 113, 114, 115 },
    };
    static readonly Score Pair = new(116, 117);
    static readonly int[][] Rows =
    [
        [118, 119, 120],
    ];
    const float Half = 1.21f;
    static readonly int[] Counts = new int[64];

    [MethodImpl(256)]
    public static int Pawns(Board board)
    {
        var score = 0;
        foreach (var file in board.Files)
        {
            if (board.Isolated(file)) score -= 122;
        }
        score += board.Kind switch { 2 => 123, _ => 124 };
        return score;
    }

    static int Mobility(int moves) => moves * 125;
}
