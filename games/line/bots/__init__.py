"""All that plays line games well. The rules import none of it, so that a contest can keep it from its entries."""
