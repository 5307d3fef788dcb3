# Built from programs/EditAddressCity.task. Digests: 47dcbae4 08d0014a
# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.draws import some_text
from ..shared.start import Start


class EditAddressCity(BaseTask):
    """Verdict: `city` is as requested.
    Injection: the goals start unmet.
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
        "_address": {"source": "apps.shop.addresses", "fields": {"address": "name", "address_id": "id"}},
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
        start = Start.of(self, await env.get_state())
        start.clear_if(f"apps.shop.addresses[id={self.p.address_id}].city", self.p.city)
        start.add_look_alike(
            f"apps.shop.addresses[name={self.p.address}]",
            "extra_u",
            "name",
            [
                f"{self.p.address} (old)",
                f"{self.p.address} 2",
                f"{self.p.address} (spare)",
                f"Old {self.p.address}",
                f"{self.p.address} II",
            ],
        )
        await env.set_state(start.patch)

    def check_goals(self, input):
        checks = Checks(input, self.description)
        goals = [checks.value(f"apps.shop.addresses[id={self.p.address_id}].city", self.p.city)]
        return checks.only(goals, "apps.shop.addresses[id=*].city")
