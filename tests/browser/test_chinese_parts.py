"""Questions, progress, a workbench and a playground in the Chinese edition, on a phone."""

import re
from functools import partial

import pytest
from playwright.sync_api import expect

from answering import CHAPTER, NUMBER, PHONE, PREDICTION, PROGRESS, WORKBENCH, answer, record

pytestmark = pytest.mark.slow

HANZI = re.compile("[一-鿿]")
COMPOSING_ENTER = """field => field.dispatchEvent(
    new KeyboardEvent("keydown", {key: "Enter", isComposing: true, cancelable: true}))"""


@pytest.fixture
def visit(visit):
    return partial(visit, maths=False, viewport=PHONE, reduced_motion="reduce")


def test_a_question_missed_in_english_is_reviewed_in_chinese_even_from_files(visit, built_site):
    tab = visit(CHAPTER)
    expect(answer(tab.locator(f"#{NUMBER}"), "7")).to_contain_text("Not right.")

    tab.goto((built_site / "zh" / PROGRESS).as_uri())
    missed = tab.locator("[data-part=missed]")
    expect(missed).to_contain_text("有 1 道题需要复习。")
    expect(missed.locator(".lb-prompt")).to_contain_text(HANZI)
    assert f"/zh/{CHAPTER}" in missed.get_by_role("link", name="选自").get_attribute("href")
    assert not missed.locator("input").evaluate(COMPOSING_ENTER)  # false: it was cancelled
    expect(answer(missed.locator(".question"), "１。６７")).to_contain_text(
        "答对了。你的答案已识别为 1.67。"
    )
    tab.get_by_role("button", name="开始模拟面试").click()
    paper = tab.locator("[data-part=interview]")
    expect(paper.locator(".lb-asks")).to_have_text([re.compile(r"^问题 \w+\.\d")] * 8)
    expect(paper.locator(".lb-fold")).to_have_count(3)

    tab.goto((built_site / "zh" / CHAPTER).as_uri())
    guess = answer(tab.locator(f"#{PREDICTION}"), ["downwards"])
    expect(guess).to_contain_text("再展开下方的“结果如何”。")
    tab.goto((built_site / CHAPTER).as_uri())
    expect(tab.locator(f"#{NUMBER}").get_by_role("status")).to_contain_text("Right.")


def test_a_workbench_answers_in_chinese_with_the_top_editions_python(visit, served, built_site):
    tab = visit(f"zh/{CHAPTER}", served)
    bench = tab.locator(f"#{WORKBENCH}")
    bench.locator(".wb-code").scroll_into_view_if_needed()
    bench.get_by_role("textbox", name="Python 代码").press("ControlOrMeta+End")
    tab.keyboard.insert_text("  # 我的代码")
    bench.get_by_role("button", name="运行").click()
    told = re.compile("第 1 项检查.*未通过：.*[一-鿿].*返回了 None")
    expect(bench.get_by_role("status")).to_contain_text(told, timeout=120_000)
    assert not (built_site / "zh/_static/workbench/runtime").exists()

    tab.goto(f"{served}/{CHAPTER}")
    assert record(tab, WORKBENCH, "workbench")["code"].endswith("# 我的代码")


def test_a_playground_speaks_chinese_and_takes_full_width_digits(visit):
    tab = visit("zh/book/appendices/playground.html")
    root = tab.locator("#playground-regression")
    expect(root.locator(".lb-title")).to_have_text("拟合直线")
    field = root.locator(".pg-editor input").first
    field.select_text()
    tab.keyboard.insert_text("２。５")
    field.press("Enter")
    expect(root.locator(".point").last).to_have_accessible_name(re.compile("共 11 个，位于 2.5，"))
    expect(root.get_by_role("status")).to_contain_text("最小二乘：斜率 w 为")
    root.get_by_role("button", name="清空").click()
    expect(root.locator(".pg-note").first).to_contain_text("还没有点")
