# ruff: noqa: N999, RUF012
from taskkit.sdk import CriteriaTask

from ..shared.draws import one_record, some_text
from ..shared.start import Start


class EditAddressCity(CriteriaTask):
    """Verdict: `city` of the named record is the requested text.
    Injection: the goal starts unmet, and look-alike records are added.
    """

    templates = [
        "Please change the city of the address “{address}” under “Addresses” to “{city}” in Shop.",
        "In Shop, set the city of the address “{address}” under “Addresses” to “{city}”.",
        "Open Shop and update the city of the address “{address}” under “Addresses” to “{city}”.",
    ]
    apps = ["shop"]
    scope = "S1"
    objective = "operate"
    composition = "atomic"
    difficulty = "L2"
    capabilities = ["edit"]
    parameters = {
        "_address": {
            "sampler": one_record(
                "apps.shop.addresses", {"address": "name", "address_id": "id"}, "id", ["a1", "a2", "a3"]
            ),
            "fields": {"address": "address", "address_id": "address_id"},
        },
        "address": {"type": "string", "default": "Robin Hale"},
        "address_id": {"type": "string", "default": "a1"},
        "city": {
            "type": "string",
            "sampler": some_text(
                [
                    "Porto",
                    "Kyoto",
                    "Halifax",
                    "Bergen",
                    "Cusco",
                    "Ghent",
                    "Hobart",
                    "Izmir",
                    "Krakow",
                    "Leeds",
                    "Malmo",
                    "Nantes",
                    "Oaxaca",
                    "Pune",
                    "Riga",
                    "Split",
                    "Turin",
                    "Utrecht",
                ]
            ),
            "default": "Krakow",
        },
    }
    criteria = {"addresses[id={address_id}].city": "{city}"}
    expected_changes = ["apps.shop.addresses[id={address_id}].city", "apps.shop.searchHistory"]
    optimal_paths = [
        [
            "tab.account",
            "addresses.open",
            {"id": "address.open", "params": {"addressId": "{address_id}"}},
            {"id": "address.city.input", "params": {"value": "{city}"}},
            "address.form.submit",
        ]
    ]

    async def _post_sample(self, env):
        start = Start(await env.get_state())
        start.clear_if(f"apps.shop.addresses[id={self.p.address_id}].city", self.p.city)
        start.add_look_alike(
            f"apps.shop.addresses[id={self.p.address_id}]", "extra_a", "name", f"{self.p.address} (old)"
        )
        await env.set_state(start.patch)
