// The game as it was shipped: it knows nothing of Vernier.
#include "game.hpp"

int main(int count, char** arguments) { return test_game::play(count, arguments, nullptr); }
