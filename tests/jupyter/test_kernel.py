"""The kernel, as Jupyter's own client drives it. `.ci/jupyter` runs this."""

import base64
import struct
import unittest

import jupyter_kernel_test
from jupyter_client.manager import start_new_kernel
from jupyter_kernel_test.msgspec_v5 import validate_message

# Only a failing test waits this long.
PATIENCE = 120
jupyter_kernel_test.TIMEOUT = PATIENCE


def messages(client, request):
    """What is broadcast about a request, up to the kernel's being idle."""
    while True:
        message = client.get_iopub_msg(timeout=PATIENCE)
        if message["parent_header"].get("msg_id") != request:
            continue
        validate_message(message, message["msg_type"], request)
        if message["content"].get("execution_state") == "idle":
            return
        if message["msg_type"] not in ("status", "execute_input"):
            yield message


def reply_to(client, request):
    while True:
        reply = client.get_shell_msg(timeout=PATIENCE)
        if reply["parent_header"]["msg_id"] == request:
            return reply


class Kernel(jupyter_kernel_test.KernelTests):
    kernel_name = "betahat"
    language_name = "R"
    file_extension = ".r"
    code_hello_world = 'cat("hello, world\\n")'
    code_stderr = 'message("aside")'
    code_generate_error = 'stop("no")'
    code_inspect_sample = "lm"
    complete_code_samples = ("1", "f <- function(x) {\n  x\n}")
    incomplete_code_samples = ("c(1,", "'open")
    invalid_code_samples = ("1 2",)
    completion_samples = (
        {"text": "seq_l", "matches": ["seq_len"]},
        {"text": "trees |> subset(Gir", "matches": ["Girth"]},
    )
    code_display_data = (
        {"code": "plot(cars)", "mime": "image/png"},
        {"code": "head(cars)", "mime": "text/html"},
        {"code": "explain(lm(dist ~ speed, cars))", "mime": "text/html"},
        {"code": "knitr::kable(head(cars))", "mime": "text/html"},
        {"code": "?lm", "mime": "text/html"},
    )

    def execute_helper(self, code, **options):
        """The inherited one gives up after a tenth of a second, which a busy machine can take."""
        request = self.kc.execute(code, **options)
        reply = reply_to(self.kc, request)
        validate_message(reply, "execute_reply", request)
        return reply, list(messages(self.kc, request))

    def printed(self, code):
        return "".join(output["content"]["text"] for output in self.execute_helper(code)[1])

    def displayed(self, code, mime):
        return [output["content"]["data"][mime] for output in self.execute_helper(code)[1]]

    def test_no_line_of_a_long_output_is_lost(self):
        lines = self.printed('for (i in 1:30000) cat(i, "\\n")').split()
        self.assertEqual(lines, [str(i) for i in range(1, 30001)])

    def test_a_frames_text_stays_text(self):
        code = 'data.frame(`<b>` = "<script>", check.names = FALSE)'
        [html] = self.displayed(code, "text/html")
        self.assertIn("&lt;b&gt;", html)
        self.assertIn("&lt;script&gt;", html)

    def test_an_anova_table_is_printed_with_its_heading(self):
        self.assertIn("Analysis of Variance", self.printed("anova(lm(dist ~ speed, cars))"))

    def test_a_plot_is_shown_once_at_the_size_asked_for(self):
        code = "old <- options(repr.plot.width = 4); plot(cars); abline(h = 40); options(old)"
        [png] = self.displayed(code, "image/png")
        self.assertEqual(struct.unpack(">II", base64.b64decode(png)[16:24]), (768, 960))

    def test_completion_counts_characters_and_sees_data_after_the_cursor(self):
        typed = "β <- lm(Gir"
        request = self.kc.complete(typed + " ~ 1, data = trees)", len(typed))
        content = reply_to(self.kc, request)["content"]
        self.assertEqual(content["matches"], ["Girth"])
        self.assertEqual((content["cursor_start"], content["cursor_end"]), (8, 11))

    def test_input_comes_from_the_notebook(self):
        request = self.kc.execute('name <- readline("Name: ")', allow_stdin=True)
        self.kc.get_stdin_msg(timeout=PATIENCE)
        self.kc.input("Gauss")
        reply_to(self.kc, request)
        self.assertEqual(self.printed("cat(name)"), "Gauss")

    def test_input_that_nobody_can_type_is_an_error(self):
        reply, _ = self.execute_helper("readline()", allow_stdin=False)
        self.assertIn("nobody to type", reply["content"]["evalue"])

    def test_an_interrupt_keeps_the_variables_and_drops_the_waiting_cells(self):
        endless = self.kc.execute('kept <- 1; cat("begun"); repeat {}')
        waiting = self.kc.execute("kept <- 2")
        next(messages(self.kc, endless))
        self.km.interrupt_kernel()
        self.assertEqual(reply_to(self.kc, endless)["content"]["ename"], "Interrupted")
        self.assertEqual(reply_to(self.kc, waiting)["content"]["status"], "aborted")
        self.assertEqual(self.printed("cat(kept)"), "1")

    def test_a_message_with_the_wrong_signature_is_not_run(self):
        session = self.kc.session.clone()
        session.key = b"another key"
        session.send(self.kc.shell_channel.socket, "execute_request", {"code": "forged <- 1"})
        self.assertEqual(self.printed('cat(exists("forged"))'), "FALSE")


class Ending(unittest.TestCase):
    def test_a_busy_kernel_ends_when_it_is_asked_to(self):
        manager, client = start_new_kernel(kernel_name="betahat", startup_timeout=PATIENCE)
        self.addCleanup(manager.shutdown_kernel, now=True)
        self.addCleanup(client.stop_channels)
        next(messages(client, client.execute('cat("begun"); repeat {}')))
        client.shutdown()
        self.assertEqual(manager.provisioner.process.wait(PATIENCE), 0)
