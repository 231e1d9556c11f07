"""The lit format of test/gpu on a machine that has no GPU."""

import lit.formats
import lit.Test


class NotRun(lit.formats.ShTest):
    """A test can fail here, but it passes only where its program has run."""

    def execute(self, test, lit_config):
        result = super().execute(test, lit_config)
        if result.code == lit.Test.PASS:
            return lit.Test.Result(lit.Test.UNSUPPORTED, "there is no GPU")
        return result
