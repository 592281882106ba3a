package search

// A parameter is the index of a row of the table. It is a constant, so that reading
// its value costs the search one load.
type parameter int

const (
	aspirationDepth parameter = iota
	aspirationWindow
	maxFailHighReduction
	vigilanceDepth

	reverseFutilityDepth
	reverseFutilityPerPly
	reverseFutilityMin
	reverseFutilityCorrection
	razorDepth
	razorPerPly
	nullMoveDepth
	nullAllNodeMargin
	nullReduction
	nullPliesPerExtra
	nullMarginPerExtra
	nullMaxExtra
	nullVerifyDepth
	probCutDepth
	probCutReduction
	probCutMargin

	lateMoveBase
	lateMoveGrowth
	futilityDepth
	futilityBase
	futilityPerPly
	captureFutilityBase
	captureFutilityPerPly
	historyPruningDepth
	historyPruningPerPly
	seePruningDepth
	seeCapturePerPly
	seeQuietPerSquaredPly
	deltaMargin
	victimMargin
	quiescenceMoves
	standPatFailFirm
	cutoffFailFirm

	iirDepth
	lmrDepth
	lmrBase
	lmrSlope
	lmrQuietHistory
	lmrCaptureHistory
	lmrKiller
	lmrTactical
	lmrTTPV
	lmrCheck
	lmrCorrection
	lmrNotImproving
	lmrCutNode
	lmrCutoffCount
	lmrTacticalTTMove
	lmrRounding
	lmrDeeperMargin
	lmrShallowerMargin
	hindsightReduction
	hindsightMargin

	singularDepth
	singularTTDepthMargin
	singularMargin
	doubleExtensionMargin
	tripleExtensionMargin
	maxDoubleExtensions
	negativeExtension
	lowDepthSingularMargin
	checkExtensionDepth

	bonusPerPly
	bonusOffset
	maxBonus
	clearCutoffMargin
	penaltyShare
	priorMoveCutNodeShare
	priorMoveShare
	refutedMoveShare
	postLMRShare
	continuationDamping
	evalHistoryPerCentipawn
	evalHistoryTempo
	maxEvalHistoryBonus
	checkBonus // the first of QuietTraits
	escapeBonus
	leaveBonus
	unsafeBonus
	attackBonus
	pawnAttackBonus
	kingAttackBonus
	defenceBonus // and the last
	victimWeight

	pawnCorrection
	nonPawnCorrection
	minorCorrection
	lastMoveCorrection
	continuationCorrection
	correctionRate

	expectedMoves
	incrementShare
	hardLimitFactor
	maxClockShare
	stabilityBase
	stabilitySlope
	nodeFractionBase
	nodeFractionSlope
	scoreDropSlope

	parameterCount
)

// The parameter table: name, default, range, step and meaning. Margins are centipawns, and
// depths plies. To add one, name its index above, add its row, and read w.params where it
// applies; players, UCI and the tuner follow by themselves. Any values within the ranges
// must make a search that ends.
var parameterTable = [parameterCount]Parameter{
	// The root.
	aspirationDepth:      {"aspiration_depth", 4, 2, 10, 1, "The first iteration that gets a narrow window"},
	aspirationWindow:     {"aspiration_window", 13, 2, 200, 4, "Half the width of that window"},
	maxFailHighReduction: {"fail_high_cuts", 3, 0, 8, 1, "The most plies by which a search after failing high is shallower"},
	vigilanceDepth:       {"vigilance_depth", 8, 2, 30, 1, "The finished iteration from which the first plies are vigilant"},

	// Pruning a node.
	reverseFutilityDepth:      {"reverse_futility_depth", 8, 0, 16, 1, "The greatest depth for reverse futility"},
	reverseFutilityPerPly:     {"reverse_futility_per_ply", 70, 0, 400, 10, "The lead over beta that it needs for each ply"},
	reverseFutilityMin:        {"reverse_futility_least", 24, 0, 300, 10, "The least lead that it needs"},
	reverseFutilityCorrection: {"reverse_futility_doubt", 93, 0, 384, 32, "The share of the evaluation's correction that it needs as well, in 128ths"},
	razorDepth:                {"razor_depth", 3, 0, 8, 1, "The greatest depth for razoring"},
	razorPerPly:               {"razor_per_ply", 227, 0, 800, 35, "The gap under alpha that it needs for each ply"},
	nullMoveDepth:             {"null_move_depth", 3, 1, 10, 1, "The least depth for a null move"},
	nullAllNodeMargin:         {"null_lead", 39, 0, 400, 25, "The lead over beta that it needs where no cutoff is expected"},
	nullReduction:             {"null_reduction", 5, 1, 8, 1, "The plies that the search after it loses"},
	nullPliesPerExtra:         {"null_plies_per_extra", 4, 1, 12, 1, "It loses one more for each so many plies of depth"},
	nullMarginPerExtra:        {"null_margin_per_extra", 166, 20, 600, 25, "And one more for each such lead over beta"},
	nullMaxExtra:              {"null_most_extra", 3, 0, 8, 1, "The most plies that it loses for a lead"},
	nullVerifyDepth:           {"null_verify_depth", 12, 4, 30, 2, "The least depth at which its cutoff is verified"},
	probCutDepth:              {"probcut_depth", 5, 3, 12, 1, "The least depth for ProbCut"},
	probCutReduction:          {"probcut_reduction", 4, 2, 7, 1, "The plies that its search loses"},
	probCutMargin:             {"probcut_margin", 205, 0, 600, 25, "By how much a capture must beat beta there"},

	// Pruning a move.
	lateMoveBase:          {"late_move_base", 5, 0, 30, 1, "The moves tried beyond the square of the depth, before late-move pruning"},
	lateMoveGrowth:        {"late_move_growth", 118, 32, 384, 20, "The share of that square that counts, in 128ths"},
	futilityDepth:         {"futility_depth", 8, 0, 16, 1, "The greatest reduced depth for futility pruning"},
	futilityBase:          {"futility_base", 71, -100, 500, 15, "What a quiet move may gain at no depth"},
	futilityPerPly:        {"futility_per_ply", 56, 0, 400, 12, "What it may gain for each ply"},
	captureFutilityBase:   {"capture_futility_base", 195, 0, 800, 35, "What a capture may gain beyond its victim at no depth"},
	captureFutilityPerPly: {"capture_futility_per_ply", 109, 0, 600, 30, "What it may gain for each ply"},
	historyPruningDepth:   {"history_pruning_depth", 4, 0, 10, 1, "The greatest depth for history pruning"},
	historyPruningPerPly:  {"history_pruning_per_ply", -3712, -10000, 2000, 400, "The history, for each ply, under which a quiet move is skipped"},
	seePruningDepth:       {"exchange_depth", 9, 0, 16, 1, "The greatest depth for pruning by static exchange"},
	seeCapturePerPly:      {"capture_loss_per_ply", -99, -400, 0, 15, "What a capture may lose for each ply"},
	seeQuietPerSquaredPly: {"quiet_loss_per_squared_ply", -30, -150, 0, 5, "What a quiet move may lose, times the square of its depth"},
	deltaMargin:           {"delta_margin", 151, -100, 600, 25, "The gap under alpha at which quiescence skips even trades"},
	victimMargin:          {"victim_margin", 344, 0, 1000, 35, "What a capture may gain there beyond its victim"},
	quiescenceMoves:       {"horizon_moves", 3, 1, 12, 1, "The captures that quiescence tries before it keeps to recaptures"},
	standPatFailFirm:      {"horizon_softening", 41, 0, 120, 16, "The share of its lead over beta that standing pat gives up, in 128ths"},
	cutoffFailFirm:        {"cutoff_softening", 85, 0, 240, 32, "The same for a move's cutoff before the horizon and off the best line, over its depth plus one"},

	// Reductions.
	iirDepth:           {"internal_reduction_depth", 4, 2, 12, 1, "The least depth that loses a ply for want of a table move"},
	lmrDepth:           {"reduction_depth", 2, 2, 8, 1, "The least depth for late-move reductions"},
	lmrBase:            {"reduction_base", 95, -100, 300, 15, "Every late move's reduction, in hundredths of a ply"},
	lmrSlope:           {"reduction_slope", 31, 0, 150, 6, "Hundredths of a ply more, times log(depth) and log(moves tried)"},
	lmrQuietHistory:    {"quiet_history_relief", 1206, 0, 4096, 150, "Less reduction for 10,240 of a quiet move's history, in 1024ths of a ply"},
	lmrCaptureHistory:  {"capture_history_relief", 1139, 0, 4096, 200, "Less for 8,192 of a capture's history, likewise"},
	lmrKiller:          {"killer_relief", 1067, -1024, 3072, 200, "Less for a killer move, likewise"},
	lmrTactical:        {"tactical_relief", 927, -1024, 3072, 200, "Less for a capture or promotion, likewise"},
	lmrTTPV:            {"pv_relief", 939, -1024, 3072, 200, "Less on a line that is or was the best, likewise"},
	lmrCheck:           {"check_relief", 271, -1024, 3072, 250, "Less for a check, likewise"},
	lmrCorrection:      {"doubt_relief", 17, 0, 48, 4, "Less for each centipawn of the evaluation's correction, likewise"},
	lmrNotImproving:    {"worsening_extra", 1127, -1024, 3072, 200, "More when the static score is not improving, likewise"},
	lmrCutNode:         {"cut_node_extra", 1405, -1024, 3072, 200, "More where a cutoff is expected, likewise"},
	lmrCutoffCount:     {"cutoffs_extra", 1018, -1024, 3072, 200, "More if the replies have caused many cutoffs lately, likewise"},
	lmrTacticalTTMove:  {"tactical_hint_extra", 638, -1024, 3072, 200, "More for a quiet move if the table's move is not quiet, likewise"},
	lmrRounding:        {"reduction_rounding", 1060, -1024, 3072, 150, "More for every move, before rounding down, likewise; pruning does not see it"},
	lmrDeeperMargin:    {"surprise_margin", 46, 0, 300, 12, "How far over alpha a reduced search must land to earn an extra ply"},
	lmrShallowerMargin: {"narrow_margin", 17, 0, 60, 4, "How far over the best score it must land not to lose one"},
	hindsightReduction: {"hindsight_reduction", 2, 1, 10, 1, "The least reduction of which a move gets a ply back if it gains static score"},
	hindsightMargin:    {"hindsight_margin", 58, 0, 500, 20, "The static score that a reduced move must lose to lose another ply"},

	// Extensions.
	singularDepth:          {"singular_depth", 6, 4, 14, 1, "The least depth for the singular extension"},
	singularTTDepthMargin:  {"singular_table_slack", 3, 0, 6, 1, "The plies by which the table's entry may be shallower"},
	singularMargin:         {"singular_margin", 31, 0, 160, 6, "By how much all other moves must fall short, for 16 plies of depth"},
	doubleExtensionMargin:  {"double_margin", 20, 0, 200, 6, "By how much more for a double extension"},
	tripleExtensionMargin:  {"triple_margin", 70, 0, 400, 15, "And for a triple extension, if the move is quiet"},
	maxDoubleExtensions:    {"most_doubles", 5, 0, 12, 1, "The most double extensions on one line"},
	negativeExtension:      {"rival_reduction", 2, 0, 3, 1, "The plies that the table's move loses if it has rivals"},
	lowDepthSingularMargin: {"hope_margin", 53, 0, 400, 20, "The gap under alpha at which it is extended without a test, at less depth"},
	checkExtensionDepth:    {"check_depth", 8, 0, 30, 3, "The greatest depth at which a check is extended"},

	// Ordering.
	bonusPerPly:             {"bonus_per_ply", 485, 0, 1200, 40, "The history that a cutoff earns for each ply"},
	bonusOffset:             {"bonus_offset", -111, -600, 1000, 50, "What is taken off that"},
	maxBonus:                {"largest_bonus", 2381, 100, 8000, 300, "The most that it earns"},
	clearCutoffMargin:       {"clear_cutoff_margin", 115, 0, 400, 20, "The lead over beta at which it earns as for a ply more"},
	penaltyShare:            {"penalty_share", 145, 0, 256, 20, "The share of that which moves tried in vain lose, in 128ths"},
	priorMoveCutNodeShare:   {"surprise_share", 79, 0, 256, 20, "The share for a move that was expected to be refuted and was not, likewise"},
	priorMoveShare:          {"unrefuted_share", 20, 0, 256, 16, "The share for any other move that was not, likewise"},
	refutedMoveShare:        {"refuted_share", 72, 0, 256, 24, "The share that a node's first move loses if it is refuted, likewise"},
	postLMRShare:            {"retrial_share", 81, 0, 256, 24, "The share that a reduced move earns or loses by its second search, likewise"},
	continuationDamping:     {"sequel_sharing", 37, 0, 192, 24, "How much the other continuations damp the change of one, likewise"},
	evalHistoryPerCentipawn: {"bonus_per_centipawn", 11, 0, 60, 2, "The history that a quiet move earns for each centipawn of static score"},
	evalHistoryTempo:        {"move_cost", 21, -50, 150, 6, "What any move is taken to lose there, by handing over the turn"},
	maxEvalHistoryBonus:     {"largest_static_bonus", 1200, 0, 6000, 200, "The most that it earns or loses so"},
	checkBonus:              {"check_merit", 20000, 0, 60000, 2500, "What a safe check is worth, in points of history"},
	escapeBonus:             {"escape_merit", 18000, 0, 60000, 2500, "What leaving a cheaper piece's attack is worth, and entering one costs"},
	leaveBonus:              {"leave_merit", 5500, -10000, 30000, 1500, "What leaving any attack is worth"},
	unsafeBonus:             {"unsafe_merit", -12000, -60000, 0, 2500, "What a move is worth after which the piece can be taken at a loss"},
	attackBonus:             {"attack_merit", 11000, 0, 60000, 2000, "What a safe attack on a dearer or an undefended piece is worth"},
	pawnAttackBonus:         {"pawn_attack_merit", 6000, 0, 40000, 1500, "What a safe attack on an undefended pawn is worth"},
	kingAttackBonus:         {"king_attack_merit", 3000, 0, 40000, 1500, "What a safe new attack on a square beside the king is worth"},
	defenceBonus:            {"defence_merit", 5000, 0, 40000, 1500, "What safely defending an attacked piece or pawn is worth"},
	victimWeight:            {"victim_weight", 16, 0, 64, 3, "What a centipawn of a victim is worth, against 4 of a capture's history"},

	// Correcting the evaluation.
	pawnCorrection:         {"pawn_correction", 163, 0, 512, 30, "The weight of the pawns' correction, in 128ths"},
	nonPawnCorrection:      {"piece_correction", 137, 0, 512, 24, "That of each side's pieces, likewise"},
	minorCorrection:        {"minor_correction", 155, 0, 512, 30, "That of the minor pieces and kings, likewise"},
	lastMoveCorrection:     {"move_correction", 118, 0, 512, 30, "That of the last move, likewise"},
	continuationCorrection: {"sequel_correction", 179, 0, 512, 30, "That of the last two moves, likewise"},
	correctionRate:         {"correction_rate", 33, 0, 96, 3, "The share of a node's error that is learned for each ply, in 128ths"},

	// The clock.
	expectedMoves:     {"time_moves", 30, 5, 60, 2, "The moves over which the time left is spread"},
	incrementShare:    {"time_increment", 77, 0, 100, 8, "The percentage of the increment that each move aims to spend"},
	hardLimitFactor:   {"time_overrun", 487, 200, 1000, 50, "The percentage of the aim that one move may take"},
	maxClockShare:     {"time_largest", 60, 10, 85, 5, "The percentage of the time left that one move may take"},
	stabilityBase:     {"time_fresh_move", 131, 100, 250, 10, "The percentage of the aim for a move that has just become the best"},
	stabilitySlope:    {"time_per_stable", 88, 0, 110, 10, "Thousandths less for each iteration that confirms it, up to eight"},
	nodeFractionBase:  {"time_effort_base", 190, 150, 300, 10, "The percentage of the aim if the best move took none of the nodes"},
	nodeFractionSlope: {"time_per_effort", 137, 0, 145, 10, "The percentage less if it took them all"},
	scoreDropSlope:    {"time_per_centipawn", 13, 0, 50, 3, "Thousandths more for each centipawn that the score has fallen"},
}
