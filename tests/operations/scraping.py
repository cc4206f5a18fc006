from prometheus_client.parser import text_string_to_metric_families

from tests.harness import commands


def scrape(site, web=0):
    with commands.http_client(site.web(web).url, site.key) as client:
        return client.get("/metrics").raise_for_status().text


def value(text, name, **labels):
    """The sum of the samples that have these labels."""
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return sum(each.value for each in samples if each.name == name and labels.items() <= each.labels.items())
