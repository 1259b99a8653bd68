import pytest

from tests.files.helpers import blocks_of, error_of, source_of, sources_of, write

MDX = """---
title: "Paying: the basics"
---
import Tabs from '@theme/Tabs';
import {
  A, B
} from './x';

export const price = {
  solo: 5
};

<head>
  <script>{`{"a": 1}`}</script>
</head>

{/* draft */}<!-- draft -->
## Cards <Required /> {#cards}

Open <your domain>/billing
and press **Pay**.

<Banner
  text="Buy > now"
  style={{margin: 0}}
/>

<div class="shot">
<img alt="The form" src={useBaseUrl('a.png')} />
</div>

<Tabs>
  <TabItem value="web" label="Web">
    1. Open it.
    2. Pay.
  </TabItem>
  <TabItem value="app" label="App">
    Tap `<Pay />`.
  </TabItem>
</Tabs>

:::tip[Save time]
Keep the card.
:::

```js
import a from 'a';
// highlight-next-line
<Tabs>{/* kept */}</Tabs>
```
"""


def test_mdx(tmp_path):
    source = source_of(write(tmp_path / "pay.MDX", MDX))
    assert (source.id, source.title, source.type, source.url) == ("pay", "Paying: the basics", "doc", None)
    assert source.text.startswith("## Cards (required) {#cards}\n")
    assert blocks_of(source.text) == [
        "Open <your domain>/billing and press Pay.",
        "Buy > now\nWeb:\n1. Open it.\n2. Pay.",
        "App: Tap <Pay />.",
        "Save time:\nKeep the card.\n\nimport a from 'a';\n<Tabs>{/* kept */}</Tabs>",
    ]


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        ('!!! warning "Take care"\n\n    It is **final**.\n\nBye.', ["Take care:\nIt is final.", "Bye."]),
        ('=== "Mac"\n    ```\n    brew x\n    ```\n=== "Linux"\n    Ask.', ["Mac:\n\nbrew x", "Linux: Ask."]),
        ('=== "Web"\n\n    1. A\n        - a\n    2. B', ["Web:\n1. A\n   - a\n2. B"]),
        ('```json title="Response"\n{}\n```', ["Response:\n\n{}"]),
        ("> [!NOTE]\n> It is free.", ["Note: It is free."]),
        ('{% tab title="Web" %}\nClick it.\n{% endtab %}', ["Web: Click it."]),
        ('<Steps>\n<Step title="Sign in">\nUse SSO.\n</Step>\n</Steps>', ["Sign in:\nUse SSO."]),
        ("Paste:\n\n    <script>x</script>\n\nBye.", ["Paste:\n\n<script>x</script>", "Bye."]),
        ("1. Run:\n\n    ```\n    <a>\n    ```\n\n    Wait.\n2. Go", ["1. Run:\n   <a>\n   Wait.\n2. Go"]),
        ("<table><tr><th>A</th><th>B</th></tr>\n<tr><td>`x`</td><td>**y**</td></tr></table>", ["- A: x; B: y"]),
        ("Hi {{first_name}}, use <API_KEY> or <Your Name>.", ["Hi {{first_name}}, use <API_KEY> or <Your Name>."]),
        ("[TOC]\n\n- [A](#a)\n- [B](#b)\n\nText.", ["Text."]),
    ],
)
def test_dialects(tmp_path, text, blocks):
    assert blocks_of(source_of(write(tmp_path / "a.md", text)).text) == blocks


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("---\ntitle: How to: pay\n---\nText", "How to: pay"),
        ("---\ntitle: 404\n---\nText", "404"),
        ('+++\ntitle = "Pay"\n+++\nText', "Pay"),
        ("\ufeff---\r\ntitle: Pay\r\n---\r\nText", "Pay"),
        ("```\n# no\n```\n# The *real* one\nText", "The real one"),
        ("Text", "late fees"),
    ],
)
def test_titles(tmp_path, text, title):
    assert source_of(write(tmp_path / "late-fees.md", text)).title == title


def test_addresses_and_links(tmp_path):
    write(tmp_path / "billing/café menu.md", "[a](tax.md#eu) [b](../start.md) [c](/billing/tax) [d](/pricing) [e](#x)")
    write(tmp_path / "billing/index.md", "Text")
    write(tmp_path / "billing/tax.md", "---\nslug: vat\n---\nText")
    write(tmp_path / "start.md", "---\nslug: /\n---\nText")
    sources = sources_of(tmp_path, "https://a.test/docs/")
    assert {source.id: source.url for source in sources} == {
        "billing/café menu": "https://a.test/docs/billing/caf%C3%A9%20menu",
        "billing/index": "https://a.test/docs/billing/",
        "billing/tax": "https://a.test/docs/billing/vat",
        "start": "https://a.test/docs/",
    }
    assert sources[0].text == (
        "[a](https://a.test/docs/billing/vat#eu) [b](https://a.test/docs/) [c](https://a.test/docs/billing/vat)"
        " [d](https://a.test/pricing) e"
    )
    assert sources_of(tmp_path)[0].text == "a b c d e"


def test_deep_nesting_is_refused(tmp_path):
    assert "nested more than 100" in error_of(write(tmp_path / "a.md", "> " * 500 + "deep"))
