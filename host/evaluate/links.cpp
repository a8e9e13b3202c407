#include "evaluate/links.hpp"
