import pytest

from tests.files.helpers import blocks_of, error_of, source_of, write
from tierone.knowledge.ingest.outline import Division, split

BODY = "<p>Refunds reach your card within five working days of the return.</p>"
PAGES = {
    "docusaurus": f"""<nav>Docs</nav><main><article><nav>Home</nav><div class="theme-doc-markdown markdown">
        <header><h1>Refunds<a class="hash-link" href="#r">&#8203;</a></h1></header>{BODY}</div>
        <footer>Edit this page</footer></article><div class="tableOfContents_x1">On this page</div></main>""",
    "mkdocs": f"""<div class="md-sidebar">Menu</div><article class="md-content__inner"><h1>Refunds
        <a class="headerlink" href="#r">¶</a></h1>{BODY}<aside class="md-source-file">May 1</aside>
        <form class="md-feedback">Was this page helpful?</form></article>""",
    "zendesk": f"""<main><article><header><h1>Refunds</h1><div class="article-author">Sam</div></header>
        <div class="article-body">{BODY}</div><div class="article-votes">Was this article helpful?</div></article>
        <section class="article-comments">{BODY * 9}</section></main>""",
    "intercom": f"""<h1>Refunds</h1><div>Written by Sam</div><div class="article_body"><article>{BODY}
        <section class="related_articles">Related Articles</section></article></div>Did this answer your question?""",
    "wordpress": f"""<div class="has-sidebar"><h1>Refunds</h1><div class="entry-content">{BODY}
        <div class="ez-toc-v2">Contents</div><div class="sharedaddy">Share this:</div></div></div>""",
    "bare": f"""<header>Acme</header><h1>Refunds</h1><script>x()</script><!-- hi -->{BODY}<p>In this article:</p>
        <ul><li><a href="#a">A</a><li><a href="#b">B</a></ul><div>Was this helpful? <button>Yes</button></div>
        <footer>© Acme</footer>""",
}


@pytest.mark.parametrize("maker", PAGES)
def test_only_the_article_is_kept(tmp_path, maker):
    source = source_of(write(tmp_path / "a.html", f"<title>Refunds | Acme Help</title><body>{PAGES[maker]}"))
    assert source.title == "Refunds"
    assert blocks_of(source.text) == ["Refunds reach your card within five working days of the return."]


@pytest.mark.parametrize(
    ("body", "blocks"),
    [
        (
            '<p>Choose <span data-for="win,linux">Exit</span><span data-for="mac">Quit</span>.</p>',
            ["Choose Exit (Windows, Linux) / Quit (Mac)."],
        ),
        ('<p>Open <span data-for="not v12">Options</span><span data-for="v12">Settings</span>.', ["Open Settings."]),
        ('<div data-platform="ios"><ol><li>Tap.</ol></div>', ["iOS:\n1. Tap."]),
        (
            '<div><ul role="tablist"><li role="tab">Web<li role="tab">App</ul><div role="tabpanel">Click.</div>'
            '<div role="tabpanel" hidden>Tap.</div></div>',
            ["Web: Click.", "App: Tap."],
        ),
        ('<p>Click <img alt="Settings" src="a">, then <button>Save</button>.', ["Click Settings, then Save."]),
        ('<p>Click the menu <img alt="menu icon">. <img alt="A form">', ["Click the menu."]),
        ("<p><b>Note:</b>It is <b>free</b><b>!</b> <i>(Really.)</i>Yes", ["Note: It is free! (Really.)Yes"]),
        ("<ol><li>A</li><ul><li>a</li></ul><li>B</li></ol>", ["1. A\n   - a\n2. B"]),
        (
            '<ol><li>A</ol><figure><figcaption>Shot.</figcaption></figure><ol start="2"><li>B</ol>',
            ["1. A\n2. B"],
        ),
        ("<p>Run:<pre><div>a *b*</div><div>  ```</div><button>Copy</button></pre>", ["Run:\n\na *b*\n  ```"]),
        (
            '<table><tr><th>Plan<th>Has<tr><td rowspan="2">Solo<td>a|b<tr><td>c<span><br>d</span></table>',
            ["- Plan: Solo; Has: a|b\n- Plan: Solo\n  Has: c; d"],
        ),
        ("<table><tr><td><p>One.<ol><li>Two</ol></table>", ["One.\n1. Two"]),
        ("<p>It costs <s>$9</s> $5.\n# 1 in\nprice", ["It costs $5. # 1 in price"]),
    ],
)
def test_content(tmp_path, body, blocks):
    assert blocks_of(source_of(write(tmp_path / "a.html", body)).text) == blocks


def test_a_folded_question_is_a_heading(tmp_path):
    source = source_of(write(tmp_path / "a.htm", "<details><summary>Is it free?</summary>Yes.</details>"))
    assert split(source.text) == [Division(("Is it free?",), ("Yes.",))]


def test_links_follow_the_base_url_or_else_the_canonical_link(tmp_path):
    file = write(tmp_path / "a.html", '<link rel="canonical" href="https://a.test/kb/a"><p><a href="b (1)">B</a>')
    assert (source_of(file).url, source_of(file).text) == ("https://a.test/kb/a", "[B](https://a.test/kb/b%20%281%29)")
    assert source_of(file, "https://b.test").url == "https://b.test/a"


def test_a_declared_encoding_is_honoured(tmp_path):
    file = write(tmp_path / "a.html", '<meta charset="windows-1251"><p>Возврат'.encode("cp1251"))
    assert source_of(file).text == "Возврат"


def test_deep_nesting_is_refused(tmp_path):
    assert "nested more than 100" in error_of(write(tmp_path / "a.html", "<div>" * 5000 + "deep"))
