"""Django's settings, one module for each area. All of them come from the environment."""

from config.env import refuse_near_misses
from config.settings.accounts import *
from config.settings.base import *
from config.settings.chat import *
from config.settings.database import *
from config.settings.gateway import *
from config.settings.logs import *
from config.settings.notifications import *
from config.settings.operations import *
from config.settings.pusher import *
from config.settings.redis import *
from config.settings.site import *
from config.settings.sms_and_slack import *
from config.settings.storage import *
from config.settings.transports import *
from config.settings.web import *

refuse_near_misses()
