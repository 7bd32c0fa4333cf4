"""Documentation that the Pingdom modules share."""


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  api_token:
    description:
      - A token of Pingdom's API 3.1.
      - By default the content of the file that E(PINGDOM_API_TOKEN_FILE) names, else E(PINGDOM_API_TOKEN).
    type: str
  base_url:
    description: The API's root. By default E(PINGDOM_BASE_URL), else C(https://api.pingdom.com/api/3.1).
    type: str
  timeout:
    description: Seconds to wait for a connection, and then for each part of a reply.
    type: float
    default: 15
notes:
  - Once the token has reached Pingdom's rate limit, tasks fail without sending a request until the limit is reset.
requirements:
  - python >= 3.11
  - kubernetes >= 33.1
  - requests
"""

    ALSO_IN_ROLE = r"""
options: {}
notes:
  - With O(run), the account and the check are those of the run's resource, and the other options are ignored.
"""
