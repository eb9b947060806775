"""What one Bot may ask of the Host. Each is set above real use; docs/api.md states them."""

MIB = 1024 * 1024

MESSAGE_BYTES = MIB
MESSAGE_DEPTH = 16
#: The server's own cap. It drops the socket, so it lies far above MESSAGE_BYTES.
SOCKET_BYTES = 16 * MIB
#: Results that a Bot has not read yet.
BACKLOG_BYTES = 64 * MIB

SOCKETS = 128
SESSIONS = 64
#: Each new session is stored, by the thread that also stores Humans' decisions.
SESSIONS_PER_SECOND = 10
SESSION_BURST = 300
OPEN_CALLS = 64
REQUESTS_PER_SECOND = 500
REQUEST_BURST = 2000
#: A long message counts as one request for each of these.
BYTES_PER_REQUEST = 16 * 1024
#: Refusals for rate, past which the socket is closed.
REFUSALS_PER_SECOND = 10
REFUSAL_BURST = 1000

OPEN_CARDS = 16
#: Messages and cards that a Bot puts in its DM.
POSTS_PER_SECOND = 2
POST_BURST = 200
DM_CHARS = 10_000
LABEL_CHARS = 80
REASON_CHARS = 1000
UNREAD_PER_RESULT = 20

FILE_BYTES = 64 * MIB
FOLDER_BYTES = 1024 * MIB
FOLDER_FILES = 2000
FILE_TEXT_CHARS = 20_000
PDF_SECONDS = 20
PDF_MEMORY_BYTES = 1024 * MIB
EXPORT_BYTES = 64 * 1024
