"""Games for programs that train or test a player: as PettingZoo and Gymnasium environments, with opponents."""
