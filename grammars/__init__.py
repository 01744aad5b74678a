"""The lark grammars. This file lets them ship inside the wheel as `induce.grammars`."""
