"""Words that say nothing of a relation. Negations, causes and directions do, and are not here."""

_CHINESE = """
的 地 得 之 了 着 过 吗 呢 吧 啊 呀 嘛 哦 所 等 等等
这 那 这个 那个 这些 那些 这样 那样 这种 那种 此 该 某 某些 各 各种 每 一个 一些 一种
我 我们 你 你们 他 她 他们 她们 很 非常 十分 也 都 就 还 又 再 已 已经 曾经 正在 一般 通常 其实
"""
_ENGLISH = """
a an the this that these those some any each every such
i we you he she me us him my our your his her
very quite rather just also already still really usually indeed etc
"""

STOP_WORDS = frozenset((_CHINESE + _ENGLISH).split())
