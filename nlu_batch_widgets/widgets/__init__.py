"""The widgets. They show what the library computes, and hold no scoring logic of their own."""
