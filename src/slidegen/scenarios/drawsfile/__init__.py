"""The draws that another program saved as CSV. Every row is a draw or a part of one, or an error."""
