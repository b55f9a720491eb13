"""A report as JUnit XML, for continuous integration."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from colt_verify.report.text import result_lines
from colt_verify.suite.runner import Report

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def junit_xml(report: Report) -> str:
    """A claim that contradicts its expectation is a failure, and one left unknown is an error."""
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name="colt")
    for outcome in report:
        claim, result = outcome.claim, outcome.result
        case = SubElement(suite, "testcase", classname="colt", name=claim.id, time=f"{outcome.seconds:.3f}")
        if outcome:
            details = SubElement(case, "system-out")
        else:
            kind = "failure" if outcome.contradicts else "error"
            message = f"expected {claim.expected}, but the verdict is {result.verdict}"
            details = SubElement(case, kind, message=message, type=result.verdict.value)
        assumes = [f"assumes: {', '.join(claim.assumes)}"] if claim.assumes else []
        details.text = "\n".join([*result_lines(result, steps=not outcome), *assumes])
    if report.unfinished:
        case = SubElement(suite, "testcase", classname="colt", name="interrupted", time="0")
        SubElement(case, "error", message=f"{report.unfinished} claims did not finish", type="interrupted")
    for key, path in {"tests": "testcase", "failures": "*/failure", "errors": "*/error"}.items():
        suite.set(key, str(len(suite.findall(path))))
    suite.attrib |= {"skipped": "0", "time": f"{sum(outcome.seconds for outcome in report):.3f}"}
    indent(root)
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n' + _NOT_XML.sub("\ufffd", tostring(root, "unicode")) + "\n"
    )
